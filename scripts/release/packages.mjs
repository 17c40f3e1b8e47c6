import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../workspace.mjs";

/** The folder of each package of the repository, public or not. The last is the repository itself, which is `pi2`. */
export const packageFolders = (repository = root) => [
  ...["packages", "apps"].flatMap((group) =>
    readdirSync(join(repository, group)).map((name) => join(repository, group, name)),
  ),
  repository,
];

/** The manifest of each package that is published, with its `folder` and its `tarball`'s name, after all that it needs. */
export function publicPackages() {
  const all = packageFolders()
    .map((folder) => ({ ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder }))
    .filter((manifest) => !manifest.private)
    .map((found) => ({ ...found, tarball: `${found.name.replace("@", "").replace("/", "-")}-${found.version}.tgz` }));
  const withNeeds = (one) => [...all.filter(({ name }) => one.dependencies?.[name]).flatMap(withNeeds), one];
  return [...new Set(all.flatMap(withNeeds))];
}

/** The others are commands, and are bundled. */
export const isLibrary = ({ bin }) => !bin;

export const libraries = () => publicPackages().filter(isLibrary);

export const entriesOf = ({ name, publishConfig }) =>
  Object.keys(publishConfig.exports).map((path) => join(name, path));
