// Whether memory stays flat over 1,000 steps in a 16k window. Takes [STEPS].
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ReceivedRequest, type Step, startServer } from "../packages/testkit/src/index.ts";
import { machine, median, report } from "./support/measure.ts";
import { COMMAND, scratch } from "./support/places.ts";
import { megabytes } from "./support/proc.ts";

const STEPS = Number(process.argv[2] ?? 1000);
const [home, project] = [scratch(), scratch()];
for (let n = 0; n < 50; n++)
  writeFileSync(join(project, `${n}.txt`), `line of file ${n}, which is here to fill the window\n`.repeat(150));

const memory: number[] = [];
let summaries = 0;
function reply({ body }: ReceivedRequest): Step {
  server.requests.length = 0;
  if (!body.tools) return `Summary ${++summaries}. ${"So far the files were read. ".repeat(20)}`;
  memory.push(megabytes(pi2.pid, "VmRSS"));
  const calls = [{ name: "read_file", input: { path: `${memory.length % 50}.txt` } }];
  return memory.length > STEPS
    ? "Done."
    : { text: `Step ${memory.length}. ${"On to the next file. ".repeat(30)}`, calls, chunk: 40 };
}

const server = await startServer({ script: Array(STEPS * 3).fill(reply), contextWindow: 16_384 });
const pi2 = spawn(process.execPath, [COMMAND, "-e", server.url, "-p", "Read the files."], {
  cwd: project,
  env: { HOME: home, PATH: process.env.PATH },
  stdio: "ignore",
});
const [code] = await once(pi2, "exit");
await server.close();
if (code !== 0 || memory.length <= STEPS) throw new Error(`pi2 exited with ${code} after ${memory.length} steps.`);

console.log(`${machine()}; ${STEPS} steps, ${summaries} summaries`);
const fifth = (n: number) => median(memory.slice(((n - 1) * STEPS) / 5, (n * STEPS) / 5));
for (const n of [1, 2, 3, 4, 5]) report(`Memory in fifth ${n} of the run`, fifth(n), "MB");
report("The last fifth against the third", (100 * fifth(5)) / fifth(3), "%", 110);
