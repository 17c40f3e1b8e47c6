import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { init, parse } from "es-module-lexer";
import { build, transform } from "esbuild";
import type { Pack } from "../src/main.ts";
import { mergeStart } from "./merge-start.ts";

const FOR_NODE = { bundle: true, platform: "node", format: "cjs", target: "node20", minify: true } as const;

/**
 * Replaces the modules that tsup has written with main.js, worker.js and one file of chunks. The chunks are scripts,
 * because V8's compiled code can be saved only for those.
 */
export async function pack(folder: string): Promise<void> {
  const names = readdirSync(folder).filter((name) => name.endsWith(".js"));
  const modules = new Map(names.map((name) => [`./${name}`, readFileSync(join(folder, name), "utf8")]));
  const outfile = join(folder, "worker.js");
  const worker = await build({
    ...FOR_NODE,
    entryPoints: [outfile],
    write: false,
    banner: { js: 'const importMeta={url:require("node:url").pathToFileURL(__filename).href};' },
    define: { "import.meta": "importMeta" },
  });
  await mergeStart(modules, "./start.js");

  await init;
  const used = new Set(["./start.js"]);
  for (const name of used) for (const { n = "" } of parse(modules.get(name) ?? "")[0]) if (modules.has(n)) used.add(n);
  const scripts = await Promise.all([...used].map(async (name) => ({ name, code: await asScript(modules.get(name)) })));
  const content = Buffer.concat(scripts.map(({ code }) => code));
  const file = `chunks-${createHash("sha256").update(content).digest("hex").slice(0, 16)}.js`;
  const index: Pack = { file, chunks: {} };
  let start = 0;
  for (const { name, code } of scripts) {
    index.chunks[name] = [start, code.length];
    start += code.length;
  }

  for (const name of names) rmSync(join(folder, name));
  writeFileSync(join(folder, file), content);
  writeFileSync(outfile, worker.outputFiles[0]?.text ?? "");
  // CommonJS starts sooner.
  writeFileSync(join(folder, "package.json"), '{ "type": "commonjs" }\n');
  const main = { entryPoints: ["src/main.ts"], outfile: join(folder, "main.js") };
  await build({ ...FOR_NODE, ...main, define: { PI2_PACK: JSON.stringify(index) } });
}

/** A function, to which main.js gives what a script lacks: `import()` and `import.meta`. */
async function asScript(module = ""): Promise<Buffer> {
  const calls = parse(module)[0].filter(({ d }) => d >= 0);
  const source = calls.reduceRight((text, { ss, d }) => `${text.slice(0, ss)}importModule${text.slice(d)}`, module);
  const { code } = await transform(source, { format: "cjs", minify: true, define: { "import.meta": "importMeta" } });
  return Buffer.from(`(function(module,require,importModule,importMeta){"use strict";${code}});\n`);
}
