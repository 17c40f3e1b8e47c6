export {
  type DeclaredPlugin,
  definePlugin,
  type PluginApi,
  type PluginCommand,
  type PluginContext,
  type PluginHandlers,
  type PluginShortcut,
  type PluginTool,
} from "./api.ts";
