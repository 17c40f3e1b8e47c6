// Builds libraries into their dist/, file for file. Usage: node scripts/build-library.mjs [FOLDER…]
// Without a folder, as in each library's `prepack`, it builds the current one.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "tsup";
import { writeDeclarations } from "./declarations.mjs";
import { allowUndefined } from "./optional-properties.mjs";
import { root } from "./workspace.mjs";

if (process.env.npm_config_user_agent?.startsWith("npm/") && process.env.npm_lifecycle_event === "prepack") {
  console.error("npm would pack this with its exports pointing at src/. Run: node scripts/pack-libraries.mjs FOLDER");
  process.exit(2);
}
const folders = process.argv.length > 2 ? process.argv.slice(2) : ["."];
const libraries = folders.map((folder) => ({ src: resolve(folder, "src"), dist: resolve(folder, "dist") }));
if (!libraries.every(({ src }) => existsSync(src))) {
  console.error("Run this in the folder of a library, or name such folders.");
  process.exit(2);
}

/** With a module for each source, lazy imports stay lazy, and a worker's file is where its source was. */
const keepModules = {
  name: "keep modules",
  setup(esbuild) {
    esbuild.onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path: path.replace(/ts$/, "js"), external: true },
    );
    // Also where a library imports itself by name.
    esbuild.onResolve({ filter: /^@pi2\// }, ({ path }) => ({ path, external: true }));
  },
};

for (const { src, dist } of libraries) {
  const sources = readdirSync(src, { recursive: true }).filter((file) => /(?<!\.d)\.ts$/.test(file));
  rmSync(dist, { recursive: true, force: true });
  // tsup leaves out the dependencies of the package in the current folder.
  process.chdir(join(src, ".."));
  await build({
    entry: Object.fromEntries(sources.map((file) => [file.replace(/\.ts$/, ""), join(src, file)])),
    outDir: dist,
    format: "esm",
    target: "node20",
    splitting: false,
    removeNodeProtocol: false,
    esbuildPlugins: [keepModules],
    loader: { ".css": "text" },
    tsconfig: join(root, "tsconfig.base.json"),
    config: false,
    silent: true,
  });
}

writeDeclarations(libraries);
for (const { dist } of libraries) {
  for (const file of readdirSync(dist, { recursive: true }).filter((name) => name.endsWith(".d.ts")))
    writeFileSync(join(dist, file), allowUndefined(readFileSync(join(dist, file), "utf8")));
}
