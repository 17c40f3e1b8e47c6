import type { Loader } from "./extension.ts";
import { trustedPluginFiles } from "./plugin-files.ts";

export const plugins: Loader = async (host) => {
  const files = trustedPluginFiles(host);
  return files.length === 0 ? undefined : (await import("./trusted-plugins.ts")).trustedPlugins(host, files);
};
