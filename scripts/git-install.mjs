import { lstatSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from "node:fs";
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
  const { dependencies, optionalDependencies } = manifest();
  // npm then unpacks the real package.json over this one.
  writeFileSync(join(installed, "package.json"), JSON.stringify({ dependencies, optionalDependencies }));
  setUpWith("npm", ["install", "--prefix", installed, "--no-package-lock"]);
}
