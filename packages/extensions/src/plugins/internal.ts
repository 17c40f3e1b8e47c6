// For pi2's own packages. Any release may change it.

export { packagesHash } from "./packages.ts";
export { Plugin, type PluginHost } from "./plugin.ts";
export { type PluginSources, readSources } from "./sources.ts";
export { outsidePlugins } from "./stray-errors.ts";
