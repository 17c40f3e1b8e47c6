import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";

// The one that tsup has.
const esbuild = createRequire(createRequire(join(process.cwd(), "package.json")).resolve("tsup"))("esbuild");

const IMPORT = /import\s*(?:\{([^{}]*)\}\s*from\s*)?"\.\/(chunk-\w+\.js)";/g;

/**
 * Splitting cuts the code that every run needs into dozens of chunks, one for each set of lazy features that shares
 * it, and Node pays for each file. This joins those into the start's own file, and points the others at that.
 */
export async function mergeStart(folder: string, { minify }: { minify: boolean }): Promise<void> {
  const code = new Map(
    readdirSync(folder)
      .filter((name) => name.endsWith(".js"))
      .map((name) => [name, readFileSync(join(folder, name), "utf8")]),
  );
  const start = /import\("\.\/(.+?)"\)/.exec(code.get("main.js") ?? "")?.[1];
  if (!start) throw new Error("main.js imports no start.");
  const merged = new Set([start]);
  for (const name of merged) for (const [, , chunk = ""] of code.get(name)?.matchAll(IMPORT) ?? []) merged.add(chunk);

  const exported = new Map<string, string>();
  for (const [name, text] of code) {
    if (merged.has(name)) continue;
    const redirected = text.replace(IMPORT, (whole, names = "", chunk: string) => {
      if (!merged.has(chunk)) return whole;
      const bindings = (names.match(/[\w$]+( as [\w$]+)?/g) ?? []).map((binding: string) => {
        const [theirs, ours = theirs] = binding.split(" as ");
        const line = `${theirs} from ${chunk}`;
        if (!exported.has(line)) exported.set(line, `$${exported.size}`);
        return `${exported.get(line)} as ${ours}`;
      });
      return bindings.length > 0 ? `import{${bindings.join()}}from"./${start}";` : "";
    });
    writeFileSync(join(folder, name), redirected);
  }

  const exports = [...exported].map(([line, alias]) =>
    line.replace(/(.*) from (.*)/, (_, name, chunk) => `export { ${name} as ${alias} } from "./${chunk}";`),
  );
  const { outputFiles } = await esbuild.build({
    stdin: { contents: `import "./${start}";${exports.join("")}`, resolveDir: resolve(folder) },
    ...{ bundle: true, format: "esm", platform: "node", minify, write: false },
    plugins: [
      {
        name: "the rest stays apart",
        setup(build: { onResolve(filter: object, resolve: (found: { path: string }) => unknown): void }) {
          build.onResolve({ filter: /./ }, ({ path }) =>
            merged.has(basename(path)) ? undefined : { path, external: true },
          );
        },
      },
    ],
  });
  for (const name of merged) rmSync(join(folder, name));
  writeFileSync(join(folder, start), outputFiles[0].text);
}

/** Lets src/keep-code.ts act before each lazy import. */
export function announceImports(folder: string): void {
  for (const name of readdirSync(folder).filter((name) => /-\w{8}\.js$/.test(name))) {
    const code = readFileSync(join(folder, name), "utf8");
    const announced = code.replace(/\bimport\(("\.\/[\w.-]+-\w{8}\.js")\)/g, "import((globalThis.pi2Loads?.(),$1))");
    if (announced !== code) writeFileSync(join(folder, name), announced);
  }
}
