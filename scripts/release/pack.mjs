import { join } from "node:path";
import { build, install, pnpm, root, run } from "../workspace.mjs";
import { isLibrary } from "./packages.mjs";

/** Builds and packs `packages` into `folder`, and returns each with the `path` of its tarball. */
export function pack(packages, folder) {
  install();
  const libraries = packages.filter(isLibrary);
  // Only pnpm applies `publishConfig.exports`, turns `workspace:*` into a version, and adds the repository's licence.
  const packWith = (...where) => pnpm(...where, "--config.ignore-scripts=true", "pack", "--pack-destination", folder);

  for (const command of packages.filter((one) => !isLibrary(one))) {
    if (command.folder === root) build();
    else run(process.execPath, ["scripts/cluster.mjs", "build"]);
    packWith("--dir", command.folder);
  }
  if (libraries.length > 0) {
    console.error("pi2: building the libraries...");
    run(process.execPath, ["scripts/build-library.mjs", ...libraries.map((library) => library.folder)]);
    packWith(...libraries.flatMap(({ name }) => ["--filter", name]));
  }
  return packages.map((one) => ({ ...one, path: join(folder, one.tarball) }));
}
