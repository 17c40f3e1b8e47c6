import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { manifest, root, setUpWith } from "./workspace.mjs";

/**
 * To prepare a global install from a git URL, npm runs `npm install` in a temporary clone, still in global mode.
 * That replaces the folder being installed, dependencies and all, by a link to the clone. This puts it back.
 */
export function repairGlobalInstall() {
  const installed = join(process.env.npm_config_global_prefix, "lib/node_modules/pi2");
  const isLink = lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
  const dependencies = Object.entries(manifest().dependencies).map(([name, version]) => `${name}@${version}`);
  setUpWith("npm", ["install", "--prefix", installed, "--no-save", "--no-package-lock", ...dependencies]);
}
