import { build } from "esbuild";

const IMPORT = /import\s*(?:\{([^{}]*)\}\s*from\s*)?"(\.\/chunk-\w+\.js)";/g;

/**
 * Splitting cuts the code that every run needs into dozens of chunks, one for each set of lazy features that shares
 * it, and each takes time to load. This joins those into the start's own chunk, and points the others at that.
 */
export async function mergeStart(code: Map<string, string>, start: string): Promise<void> {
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
      return bindings.length > 0 ? `import{${bindings.join()}}from"${start}";` : "";
    });
    code.set(name, redirected);
  }

  const imports = [...exported].map(([line, alias]) =>
    line.replace(/(.*) from (.*)/, (_, name, chunk) => `import { ${name} as ${alias} } from "${chunk}";`),
  );
  // One literal is made much sooner than esbuild's hundreds of `defineProperty` calls.
  const getters = [...exported.values()].map((alias) => `get ${alias}() { return ${alias}; }`);
  const { outputFiles } = await build({
    stdin: { contents: `${imports.join("")} module.exports = {${getters.join()}}; import "${start}";` },
    ...{ bundle: true, format: "cjs", platform: "node", write: false, define: { "import.meta": "importMeta" } },
    plugins: [
      {
        name: "the rest stays apart",
        setup({ onResolve, onLoad }) {
          onResolve({ filter: /./ }, ({ path }) => ({
            path,
            ...(merged.has(path) ? { namespace: "chunk" } : { external: true }),
          }));
          onLoad({ filter: /./ }, ({ path }) => ({ contents: code.get(path) }));
        },
      },
    ],
  });
  code.set(start, outputFiles[0]?.text ?? "");
}
