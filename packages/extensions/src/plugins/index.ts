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
export { Plugin, type PluginHost } from "./plugin.ts";
export { type PluginSources, readSources } from "./sources.ts";
export { outsidePlugins } from "./stray-errors.ts";
