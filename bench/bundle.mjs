// What the benchmarks share: Node 20 cannot run TypeScript, and a busy machine makes single timings worthless.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "tsup";
import { leanBlessed } from "../packages/tui/lean-blessed.mjs";

const temporary = realpathSync(mkdtempSync(join(tmpdir(), "pi2-bench-")));
process.on("exit", () => rmSync(temporary, { recursive: true, force: true }));

/** A folder that is removed when the benchmark ends. */
export const scratch = () => mkdtempSync(join(temporary, "run-"));

/** Bundles `entry`, a path from the repository's root, as the pi2 command is bundled. Returns the URL to import. */
export async function bundle(entry) {
  const outDir = scratch();
  await build({
    entry: { index: join(import.meta.dirname, "..", entry) },
    outDir,
    outExtension: () => ({ js: ".mjs" }),
    config: false,
    silent: true,
    format: "esm",
    target: "node20",
    splitting: true,
    minify: true,
    removeNodeProtocol: false,
    esbuildPlugins: [leanBlessed],
    noExternal: [/^(?!node:)/],
    banner: { js: 'const require=process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
  return pathToFileURL(join(outDir, "index.mjs")).href;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Runs each side once a round, so that all meet the same load. A side returns its figure; the result has the medians. */
export async function interleaved(rounds, sides) {
  const figures = Object.keys(sides).map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, side] of Object.values(sides).entries()) figures[at].push(await side(round));
  }
  return Object.fromEntries(Object.keys(sides).map((name, at) => [name, median(figures[at])]));
}

/** Prints a figure. One that is not below its target fails the run. */
export function report(label, value, unit, target) {
  const verdict = target === undefined ? "" : `  (target: under ${target}${value < target ? "" : "; MISSED"})`;
  console.log(`${label.padEnd(52)}${value.toFixed(value < 20 ? 1 : 0).padStart(7)} ${unit}${verdict}`);
  if (value >= target) process.exitCode = 1;
}

export const machine = () =>
  `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`;
