// Packs every library into a tarball for npm. Usage: node scripts/pack-libraries.mjs FOLDER
import { join, resolve } from "node:path";
import { libraries } from "./libraries.mjs";
import { install, manifest, root, run } from "./workspace.mjs";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node scripts/pack-libraries.mjs FOLDER");
  process.exit(2);
}

install();
run(process.execPath, [join(root, "scripts/build-library.mjs"), ...libraries().map((library) => library.folder)]);
// Only pnpm applies `publishConfig.exports`, and turns `workspace:*` into a version.
const filters = libraries().flatMap(({ name }) => ["--filter", name]);
const pack = [
  "--yes",
  manifest().packageManager,
  ...filters,
  "--config.ignore-scripts=true",
  "pack",
  "--pack-destination",
  resolve(folder),
];
// It lists every file, which is worth reading only if it fails.
run("npx", pack, { stdio: "pipe", encoding: "utf8" });
for (const { tarball } of libraries()) console.log(resolve(folder, tarball));
