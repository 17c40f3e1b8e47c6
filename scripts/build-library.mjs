// Builds the library in the current folder into dist/, file for file. Each library's `prepack` runs it.
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "tsup";
import { root, run, tool } from "./workspace.mjs";

if (process.env.npm_config_user_agent?.startsWith("npm/") && process.env.npm_lifecycle_event === "prepack") {
  console.error("npm would pack this with its exports pointing at src/. Run: node scripts/pack-libraries.mjs FOLDER");
  process.exit(2);
}
if (!existsSync("src")) {
  console.error("Run this in the folder of a library.");
  process.exit(2);
}

const [src, dist] = [resolve("src"), resolve("dist")];
const sources = readdirSync(src, { recursive: true }).filter((file) => /(?<!\.d)\.ts$/.test(file));

/** With a module for each source, lazy imports stay lazy, and a worker's file is where its source was. */
const keepModules = {
  name: "keep modules",
  setup: (esbuild) =>
    esbuild.onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path: path.replace(/ts$/, "js"), external: true },
    ),
};

rmSync(dist, { recursive: true, force: true });
await build({
  entry: Object.fromEntries(sources.map((file) => [file.replace(/\.ts$/, ""), join(src, file)])),
  format: "esm",
  target: "node20",
  splitting: false,
  removeNodeProtocol: false,
  esbuildPlugins: [keepModules],
  tsconfig: join(root, "tsconfig.base.json"),
  config: false,
  silent: true,
});

// tsup's own declarations do not work with TypeScript 7. `npm run check` has done the checking.
const project = join(dist, "tsconfig.json");
const compilerOptions = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
writeFileSync(
  project,
  JSON.stringify({
    extends: join(root, "tsconfig.base.json"),
    compilerOptions: { ...compilerOptions, rootDir: src, outDir: dist },
    include: [src],
  }),
);
run(tool("tsc"), ["--project", project]);
rmSync(project);
