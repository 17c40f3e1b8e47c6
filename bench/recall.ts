// What a search of a hundred sessions costs. Writes 4 GB, for a while.
import assert from "node:assert/strict";
import { rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Message, ToolCall } from "../packages/ai/src/index.ts";
import { SessionStore } from "../packages/session/src/index.ts";
import { interleaved, machine, report } from "./support/measure.ts";
import { inOwnProcess } from "./support/own-process.ts";
import { scratch } from "./support/places.ts";

const root = scratch();

const origin = { provider: "bench", wire: "chat", model: "model" };
const usage = { input: 9000, output: 120, cacheRead: 0, cacheWrite: 0 };
const text = (text: string) => [{ type: "text" as const, text }];
const OUTPUT = 'export const greeting = "grüß dich";\n'.repeat(400);
const COMMON = "the tests build file run parseConfig 修改配置 error".split(" ");
const FACT = "The zebra tests need port 8443. 斑马服务的端口。";

let seed = 1;
/** A third of the words are common ones; the rest are drawn from 50,000. */
function prose(words: number) {
  return Array.from({ length: words }, () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % 3 ? `w${(seed % 50_000).toString(36)}` : COMMON[(seed >> 4) % COMMON.length];
  }).join(" ");
}

/** Turns of a prompt, 20 steps and an answer. A step has a sentence, a call and a result of up to 8 kB. */
function write(megabytes: number, fact?: string) {
  const { journal } = new SessionStore(root, "/bench").create();
  const say = (message: Message) => journal.append({ type: "message", message });
  const reply = (words: string, ...calls: ToolCall[]) =>
    say({ role: "assistant", content: [...text(words), ...calls], origin, stopReason: "stop", usage });
  let steps = 0;
  do {
    say({ role: "user", content: text(prose(40)) });
    for (const last = steps + 20; steps < last; steps++) {
      journal.append({ type: "spend", model: origin, usage, cost: 0.01 });
      reply(prose(12), { type: "tool_call", id: `c${steps}`, name: "read_file", input: { path: `src/${steps}.ts` } });
      const content = text(OUTPUT.slice(0, (steps * 7919) % 8000));
      say({ role: "tool", content, callId: `c${steps}`, name: "read_file", isError: false });
    }
    reply(fact && steps === 20 ? fact : prose(150));
  } while (statSync(journal.path).size < megabytes * 2 ** 20);
  journal.close();
  return dirname(journal.path);
}

console.log(machine());
for (const megabytes of [4, 40]) {
  const folder = write(megabytes, FACT);
  for (let n = 1; n < 100; n++) write(megabytes);
  const peaks: number[] = [];
  const search = (query: string) => () => {
    const { result, cpuMs, rss } = inOwnProcess("recall", root, query);
    assert(String(result).includes(FACT), `"${query}" did not put the fact first`);
    peaks.push(rss);
    return cpuMs;
  };
  const times = await interleaved(3, {
    read: () => inOwnProcess("readAll", folder).cpuMs,
    rare: search("斑马"),
    common: search("run the zebra tests, build file error"),
  });
  report(`100 sessions of ${megabytes} MB: read the bytes`, times.read, "ms of CPU");
  report("  search for a rare word", times.rare, "ms of CPU");
  report("  and five that are nearly everywhere", times.common, "ms of CPU");
  report("  peak memory", Math.max(...peaks), "MB", 200);
  rmSync(folder, { recursive: true });
}
