// 200 sessions stream at once through the built `pi2 serve`. Takes [SESSIONS] [SECONDS].
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { type ReceivedRequest, type Step, startServer } from "../packages/testkit/src/index.ts";
import { objects, string } from "../packages/testkit/src/json.ts";
import { machine, report } from "./support/measure.ts";
import { COMMAND, scratch } from "./support/places.ts";
import { megabytes } from "./support/proc.ts";

const [SESSIONS = 200, SECONDS = 60] = process.argv.slice(2).map(Number);
const DELTAS = 100;
const DELTA_CHARS = 16;
/** A minute for the sessions to leave memory, and one for V8 to hand it back. */
const REST_SECONDS = 120;

/** Every delta names its session, its turn and its place, so none can be lost, repeated or crossed unseen. */
const deltasOf = (prompt: string) => Array.from({ length: DELTAS }, (_, n) => `${prompt}.${n}`.padEnd(DELTA_CHARS));

function reply({ body }: ReceivedRequest): Step {
  const messages = objects(body.messages);
  model.requests.length = 0;
  model.play(reply);
  const prompt = string(messages.findLast(({ role }) => role === "user")?.content);
  if (messages.at(-1)?.role === "user")
    return { calls: [{ name: "read_file", input: { path: prompt.split(".")[0] } }] };
  return { text: deltasOf(prompt).join(""), chunk: DELTA_CHARS, delayMs: 50 };
}

const model = await startServer({ script: [reply] });
const [home, project] = [scratch(), scratch()];
writeFileSync(join(home, "config.yaml"), "server: { rateLimit: 1000000 }");
const pi2 = spawn(process.execPath, [COMMAND, "serve", "--port", "0", "-e", model.url], {
  cwd: project,
  env: { HOME: home, PI_CONFIG_HOME: home, PATH: process.env.PATH },
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => pi2.kill());
const link = new URL((await once(createInterface(pi2.stdout), "line"))[0]);
const headers = { authorization: `Bearer ${link.hash.replace("#token=", "")}` };

const count = { turns: 0, events: 0, wrong: 0 };

async function turn(id: string, number: number) {
  const message = `${id}.${number}`;
  const body = JSON.stringify({ session_id: id, message, stream: true });
  const [response] = await once(request(`${link.origin}/v1/chat`, { method: "POST", headers }).end(body), "response");
  const seen: string[] = [];
  for await (const line of createInterface(response)) {
    if (!line.startsWith("data: ")) continue;
    const { session_id, type, text, input, content } = JSON.parse(line.slice(6));
    seen.push(`${session_id} ${type} ${text ?? input?.path ?? (type === "done" ? content : /of \w+/.exec(content))}`);
  }
  const deltas = deltasOf(message);
  const wanted = [`tool_call ${id}`, `tool_result of ${id}`, ...deltas.map((text) => `content ${text}`)];
  wanted.push(`done ${deltas.join("")}`);
  count.turns++;
  count.events += seen.length;
  if (seen.join("\n") !== wanted.map((event) => `${id} ${event}`).join("\n")) count.wrong++;
}

const ids = Array.from({ length: SESSIONS }, (_, n) => `s${n}`);
for (const id of [...ids, "warm"]) writeFileSync(join(project, id), `The file of ${id}\n`);
await turn("warm", 0);
const before = megabytes(pi2.pid, "VmRSS");

const began = performance.now();
const elapsed = () => (performance.now() - began) / 1000;
await Promise.all(
  ids.map(async (id) => {
    for (let number = 0; elapsed() < SECONDS; number++) await turn(id, number);
  }),
);
const seconds = elapsed();
const peak = megabytes(pi2.pid, "VmHWM");
console.log(
  `${machine()}; ${SESSIONS} sessions, ${count.turns} turns and ${count.events} events in ${seconds.toFixed(0)} s`,
);

await sleep(REST_SECONDS * 1000);
const locks = readdirSync(home, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".jsonl.lock"));
report("Turns with a lost, repeated or crossed event", count.wrong, "", 1);
report("Memory after one turn", before, "MB");
report("Memory at its peak", peak, "MB", 400);
report(`Memory after ${REST_SECONDS} s of rest`, megabytes(pi2.pid, "VmRSS"), "MB", Math.round(before * 1.5));
report("Sessions still open then", locks.length, "", 1);
pi2.kill();
await once(pi2, "exit");
await model.close();
