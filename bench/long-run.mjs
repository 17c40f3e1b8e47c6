// 1,000 steps in a 16k window, through the built command: memory must stay flat.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle, machine, median, report, scratch } from "./bundle.mjs";

const STEPS = Number(process.argv[2] ?? 1000);
const { startServer } = await import(await bundle("packages/testkit/src/index.ts"));
const [home, project] = [scratch(), scratch()];
for (let n = 0; n < 50; n++)
  writeFileSync(join(project, `${n}.txt`), `line of file ${n}, which is here to fill the window\n`.repeat(150));

const memory = [];
let summaries = 0;
function reply({ body }) {
  server.requests.length = 0;
  if (!body.tools) return `Summary ${++summaries}. ${"So far the files were read. ".repeat(20)}`;
  memory.push(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pi2.pid}/status`, "utf8"))[1]) / 1024);
  const calls = [{ name: "read_file", input: { path: `${memory.length % 50}.txt` } }];
  return memory.length > STEPS
    ? "Done."
    : { text: `Step ${memory.length}. ${"On to the next file. ".repeat(30)}`, calls, chunk: 40 };
}

const server = await startServer({ script: Array(STEPS * 3).fill(reply), contextWindow: 16_384 });
const main = join(import.meta.dirname, "../apps/cli/dist/main.js");
const pi2 = spawn(process.execPath, [main, "-e", server.url, "-p", "Read the files."], {
  cwd: project,
  env: { HOME: home, PATH: process.env.PATH },
  stdio: "ignore",
});
const [code] = await once(pi2, "exit");
await server.close();
if (code !== 0 || memory.length <= STEPS) throw new Error(`pi2 exited with ${code} after ${memory.length} steps.`);

console.log(`${machine()}; ${STEPS} steps, ${summaries} summaries`);
const fifths = [0, 1, 2, 3, 4].map((n) => median(memory.slice((n * STEPS) / 5, ((n + 1) * STEPS) / 5)));
for (const [n, megabytes] of fifths.entries()) report(`Memory in fifth ${n + 1} of the run`, megabytes, "MB");
report("The last fifth against the third", (100 * fifths[4]) / fifths[2], "%", 110);
