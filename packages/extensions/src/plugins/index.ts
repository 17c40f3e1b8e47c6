export type {
  DeclaredPlugin,
  PluginApi,
  PluginCommand,
  PluginContext,
  PluginHandlers,
  PluginShortcut,
  PluginTool,
} from "./api.ts";
