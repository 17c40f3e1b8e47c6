import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { readText } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import { expandHome, projectPlaces } from "../config/places.ts";
import type { ExtensionHost } from "../runtime/extension.ts";

export interface PluginFile {
  path: string;
  /** It came with the project, and not from the user. */
  ofProject: boolean;
}

const SANDBOXED = /\.sandbox\.([cm]?[jt]s|json)$/i;
const CODE = /(?<!\.(d|test|spec))\.m?[jt]s$/i;

export const trustedPluginFiles = (host: ExtensionHost) =>
  pluginFiles(host).filter(({ path }) => CODE.test(path) && !SANDBOXED.test(path));

/** Both the code and the manifests. Only `trustedPluginFiles` reports an unreadable folder, so it is said once. */
export const sandboxedPluginFiles = (host: ExtensionHost) =>
  pluginFiles({ ...host, notify() {} }).filter(({ path }) => SANDBOXED.test(path));

/** The files in the folders of plugins, in the order of loading. This runs at every start. */
function pluginFiles({ setup, options, notify }: ExtensionHost): PluginFile[] {
  const places = projectPlaces(setup.places);
  const project = join(places.root, ".pi2", "plugins");
  const given = (options.plugins ?? []).map((folder) => resolve(places.cwd, expandHome(folder, places.home)));
  const found = new Map<string, PluginFile[]>();
  for (const folder of [...[join(places.config, "plugins"), project].filter(existsSync), ...given]) {
    try {
      const names = readdirSync(folder).filter((name) => !/^[._]/.test(name));
      const files = names
        .sort()
        .map((name) => ({ path: join(folder, name), ofProject: !given.includes(folder) && folder === project }));
      found.set(realpathSync(folder), files);
    } catch (error) {
      if (given.includes(folder)) throw new UsageError(`--plugins: ${folder} is not a folder that can be read.`);
      notify(`The plugins in ${folder} were not loaded: ${messageOf(error)}.`);
    }
  }
  return [...found.values()].flat();
}

export const readPluginText = (file: string) => readText(file, 4 * 1024);
