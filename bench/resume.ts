// How long a large session takes to resume and to list. Writes up to 4 GB, for a while.
import assert from "node:assert/strict";
import { copyFileSync, rmSync, statSync } from "node:fs";
import type { Message } from "../packages/ai/src/index.ts";
import { SessionStore } from "../packages/session/src/index.ts";
import { interleaved, machine, median, report, timed } from "./support/measure.ts";
import { inOwnProcess } from "./support/own-process.ts";
import { scratch } from "./support/places.ts";

const MB = 2 ** 20;
const root = scratch();

const origin = { provider: "bench", wire: "chat", model: "model" };
const usage = { input: 9000, output: 120, cacheRead: 0, cacheWrite: 0 };
const text = (text: string) => [{ type: "text" as const, text }];
const OUTPUT = 'export const greeting = "grüß dich";\n'.repeat(400);

/** Turns of 20 steps, each with its bill, a call and a result of up to 8 kB; a compaction every 100 steps. */
function write(project: string, megabytes: number) {
  const { journal } = new SessionStore(root, project).create();
  const say = (message: Message) => journal.append({ type: "message", message });
  journal.append({ type: "setting", model: origin, system: "You are a coding agent.", tools: [] });
  let steps = 0;
  do {
    say({ role: "user", content: text(`Task ${steps}`) });
    for (const last = steps + 20; steps < last; steps++) {
      const call = {
        type: "tool_call",
        id: `call_${steps}`,
        name: "read_file",
        input: { path: `src/${steps}.ts` },
      } as const;
      journal.append({ type: "spend", model: origin, usage, cost: 0.01 });
      say({ role: "assistant", content: [call], origin, stopReason: "tool_use", usage });
      const content = text(OUTPUT.slice(0, (steps * 7919) % 8000));
      say({ role: "tool", callId: call.id, name: call.name, content, isError: false });
    }
    const messages: Message[] = [{ role: "user", content: text(OUTPUT), injected: true }];
    if (steps % 100 === 0) journal.append({ type: "compaction", method: "summarised", messages, turns: steps / 20 });
  } while (statSync(journal.path).size < megabytes * MB);
  journal.close();
  return { path: journal.path, steps };
}

function resume({ path, steps }: ReturnType<typeof write>) {
  const run = inOwnProcess("resume", root, path);
  assert.equal(run.result, steps);
  return run;
}

console.log(machine());
const large = write("/bench", 200);
const peaks: number[] = [];
const times = await interleaved(7, {
  text: () => inOwnProcess("splitText", large.path).ms,
  bytes: () => inOwnProcess("splitBytes", large.path).ms,
  resume() {
    const { ms, rss } = resume(large);
    peaks.push(rss);
    return ms;
  },
});
report("200 MB: read and split as text", times.text, "ms");
report("200 MB: read and split as bytes", times.bytes, "ms");
report(`200 MB: resume (${large.steps} steps)`, times.resume, "ms");
report("  against text", times.resume / times.text, "x", 3);
report("  against bytes", times.resume / times.bytes, "x", 3);
report("  peak memory", Math.max(...peaks), "MB", 200);
rmSync(large.path);

const huge = write("/bench", 600);
const runs = [resume(huge), resume(huge), resume(huge)];
report(`600 MB: resume (${huge.steps} steps)`, median(runs.map(({ ms }) => ms)), "ms");
report("  peak memory", Math.max(...runs.map(({ rss }) => rss)), "MB");
rmSync(huge.path);

const { path } = write("/many", 40);
for (let copy = 1; copy < 100; copy++) copyFileSync(path, path.replace(/\.jsonl$/, `-${copy}.jsonl`));
const listing = async () => assert.equal((await new SessionStore(root, "/many").list()).length, 100);
report("100 sessions of 40 MB: list", (await interleaved(7, { list: () => timed(listing) })).list, "ms");
