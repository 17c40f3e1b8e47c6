import type { Loader } from "./extension.ts";
import { sandboxedPluginFiles } from "./plugin-files.ts";

export const sandboxedPlugins: Loader = async (host) => {
  const files = sandboxedPluginFiles(host);
  return files.length === 0 ? undefined : (await import("./sandboxed-tools.ts")).sandboxedTools(host, files);
};
