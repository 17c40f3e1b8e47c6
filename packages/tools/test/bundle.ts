import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "tsup";
import { scratch } from "#test-support";

interface Chunk {
  inputs: Record<string, unknown>;
  imports: { path: string; kind: string }[];
}

/** Builds a program that imports `@pi2/tools`, split as the command is, since Node 20 cannot run the source. */
export async function bundle(source: string) {
  const folder = scratch({ "main.js": source });
  const outDir = join(folder, "out");
  await build({
    entry: [join(folder, "main.js")],
    outDir,
    config: false,
    silent: true,
    metafile: true,
    format: "esm",
    target: "node20",
    removeNodeProtocol: false,
    noExternal: [/^@pi2\//],
    external: ["@vscode/ripgrep"],
    outExtension: () => ({ js: ".mjs" }),
    esbuildOptions(options) {
      options.alias = { "@pi2/tools": join(import.meta.dirname, "../src/index.ts") };
    },
  });

  const { outputs } = JSON.parse(readFileSync(join(outDir, "metafile-esm.json"), "utf8"));
  const chunks = new Map(Object.entries<Chunk>(outputs).map(([path, chunk]) => [resolve(path), chunk]));
  const loadedWith = (path: string): string[] => {
    const chunk = chunks.get(resolve(path));
    if (!chunk) return [path];
    const imports = chunk.imports.filter(({ kind }) => kind !== "dynamic-import");
    return [...Object.keys(chunk.inputs), ...imports.flatMap(({ path }) => loadedWith(path))];
  };
  const entry = join(outDir, "main.mjs");
  return { entry, loadedAtStart: loadedWith(entry) };
}
