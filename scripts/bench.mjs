// `npm run bench`. Each TypeScript file directly in bench/ is a benchmark, which its first line describes.
import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle, scratch } from "./bundle.mjs";
import { build, root, run } from "./workspace.mjs";

const names = readdirSync(join(root, "bench")).flatMap((file) => (file.endsWith(".ts") ? parse(file).name : []));
const summary = (name) => /^\/\/ (.*)/.exec(readFileSync(join(root, `bench/${name}.ts`), "utf8"))?.[1] ?? "";
const usage = () =>
  ["Usage: npm run bench -- NAME\n", ...names.map((name) => `  ${name.padEnd(13)}${summary(name)}`)].join("\n");

export async function bench(name, ...args) {
  if (name === undefined || name === "--help") return console.log(usage());
  if (!names.includes(name)) {
    console.error(`There is no benchmark "${name}".\n\n${usage()}`);
    process.exit(2);
  }
  build();
  const outDir = scratch();
  const main = await bundle(`bench/${name}.ts`, { outDir });
  await bundle("bench/programs/session-work.ts", { outDir });
  // CommonJS starts sooner, and a floor should be as low as it can be.
  await bundle("bench/programs/floor.ts", { outDir, format: "cjs" });
  // Ctrl-C ends the benchmark; this process stays to remove its files.
  process.on("SIGINT", () => {});
  run(process.execPath, [fileURLToPath(main), ...args], { env: { ...process.env, TMPDIR: scratch() } });
}
