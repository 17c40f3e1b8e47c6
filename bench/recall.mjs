// What a search of a hundred sessions costs. Usage: node bench/recall.mjs (writes 4 GB, for a while)
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { bundle, interleaved, machine, report, scratch } from "./bundle.mjs";

const { SessionStore } = await import(await bundle("packages/session/src/index.ts"));
const library = await bundle("packages/session/src/recall/index.ts");
const root = scratch();

const origin = { provider: "bench", wire: "chat", model: "model" };
const usage = { input: 9000, output: 120, cacheRead: 0, cacheWrite: 0 };
const OUTPUT = 'export const greeting = "grüß dich";\n'.repeat(400);
const COMMON = "the tests build file run parseConfig 修改配置 error".split(" ");
const FACT = "The zebra tests need port 8443. 斑马服务的端口。";

let seed = 1;
/** A third of the words are common ones; the rest are drawn from 50,000. */
function prose(words) {
  return Array.from({ length: words }, () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % 3 ? `w${(seed % 50_000).toString(36)}` : COMMON[(seed >> 4) % COMMON.length];
  }).join(" ");
}

/** Turns of a prompt, 20 steps and an answer. A step has a sentence, a call and a result of up to 8 kB. */
function write(megabytes, fact) {
  const { journal } = new SessionStore(root, "/bench").create();
  const say = (role, text, more, ...parts) =>
    journal.append({ type: "message", message: { role, content: [{ type: "text", text }, ...parts], ...more } });
  const reply = (text, ...calls) => say("assistant", text, { origin, stopReason: "stop", usage }, ...calls);
  let steps = 0;
  do {
    say("user", prose(40));
    for (const last = steps + 20; steps < last; steps++) {
      journal.append({ type: "spend", model: origin, usage, cost: 0.01 });
      reply(prose(12), { type: "tool_call", id: `c${steps}`, name: "read_file", input: { path: `src/${steps}.ts` } });
      say("tool", OUTPUT.slice(0, (steps * 7919) % 8000), { callId: `c${steps}`, name: "read_file", isError: false });
    }
    reply(fact && steps === 20 ? fact : prose(150));
  } while (statSync(journal.path).size < megabytes * 2 ** 20);
  journal.close();
  return dirname(journal.path);
}

/** The processor time and peak memory of `code`, in a process of its own. */
function measure(code) {
  const script = `
    import { readdirSync, readFileSync } from "node:fs";
    import { sessionRetriever } from ${JSON.stringify(library)};
    const before = process.cpuUsage(), result = await (async () => { ${code} })();
    const { user, system } = process.cpuUsage(before);
    console.log(JSON.stringify({ result, ms: (user + system) / 1000, rss: process.resourceUsage().maxRSS / 1024 }));`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script]));
}

console.log(machine());
for (const megabytes of [4, 40]) {
  const [folder] = Array.from({ length: 100 }, (_, n) => write(megabytes, n === 0 && FACT));
  const peaks = [];
  const search = (query) => () => {
    const retriever = `sessionRetriever(${JSON.stringify(root)}, "/bench")`;
    const { result, ms, rss } = measure(
      `return ${retriever}.search("${query}", { limit: 5, signal: new AbortController().signal })`,
    );
    assert(result[0].text.includes(FACT), `"${query}" did not put the fact first`);
    peaks.push(rss);
    return ms;
  };
  const at = JSON.stringify(`${folder}/`);
  const times = await interleaved(3, {
    read: () => measure(`for (const name of readdirSync(${at})) readFileSync(${at} + name)`).ms,
    rare: search("斑马"),
    common: search("run the zebra tests, build file error"),
  });
  report(`100 sessions of ${megabytes} MB: read the bytes`, times.read, "ms of CPU");
  report("  search for a rare word", times.rare, "ms of CPU");
  report("  and five that are nearly everywhere", times.common, "ms of CPU");
  report("  peak memory", Math.max(...peaks), "MB", 200);
  rmSync(folder, { recursive: true });
}
