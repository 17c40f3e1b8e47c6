// 50 Slack threads at once through the built `pi2 slack`, with dropped connections and 429s. Takes [SECONDS] [THREADS].
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Failure, OWNER, SlackSimulation, type StoredMessage } from "../apps/slack/test/support/simulation.ts";
import { type ReceivedRequest, type Step, startServer } from "../packages/testkit/src/index.ts";
import { objects } from "../packages/testkit/src/json.ts";
import { machine, median, report, sum } from "./support/measure.ts";
import { COMMAND, scratch } from "./support/places.ts";
import { cpuMs, megabytes } from "./support/proc.ts";

const [SECONDS = 300, THREADS = 50] = process.argv.slice(2).map(Number);
const CHANNELS = 5;
const BREAK_EVERY_MS = 20_000;
const SAMPLE_EVERY_MS = 250;
const PATIENCE_MS = 180_000;
/** Every order names its thread and its place there, so none can be lost, repeated or crossed unseen. */
const ORDER = /order-\d+-\d+/g;
const count = { lost: 0, doubled: 0, crossed: 0, breaks: 0, failures: 0 };
const asked = new Set<string>();

/** Runs a command that writes to the thread's checkout, and then answers. */
function reply({ body }: ReceivedRequest): Step {
  const messages = objects(body.messages);
  model.requests.length = 0;
  model.play(reply);
  const orders = messages.flatMap(({ role, content }) => (role === "user" && /^order-\S+/.exec(`${content}`)) || []);
  const order = orders.at(-1) ?? "";
  const [, thread] = order.split("-");
  const seen = JSON.stringify(messages).match(ORDER) ?? [];
  if (seen.some((other) => other.split("-")[1] !== thread)) count.crossed++;
  if (!`${messages.at(-1)?.content}`.startsWith(`${order}\n\n`))
    return { text: `Answer to ${order}. ${"Word. ".repeat(80)}`, chunk: 16, delayMs: 50 };
  if (asked.has(order)) count.doubled++;
  asked.add(order);
  return { calls: [{ name: "bash", input: { command: `echo ${order} >> orders; tail -n 3 orders` } }] };
}

const model = await startServer({ script: [reply] });
// In real time, so with Slack's own rates.
const slack = await SlackSimulation.start({ speed: 1 });
const [home, project] = [scratch(), scratch()];
writeFileSync(
  join(home, "config.yaml"),
  JSON.stringify({ slack: { users: [OWNER], apiUrl: slack.apiUrl, dailyTokens: 1e12 } }),
);
writeFileSync(join(project, "orders"), "");
const env = { HOME: home, PI_CONFIG_HOME: home, PATH: process.env.PATH, ...slack.env };
const commit = "git init -q && git add . && git -c user.name=bench -c user.email=bench@example.test commit -qm Start";
execFileSync("sh", ["-c", commit], { cwd: project, env });
const pi2 = spawn(process.execPath, [COMMAND, "slack", "-e", model.url], { cwd: project, env, stdio: "inherit" });
process.on("exit", () => pi2.kill());
await slack.until(() => slack.sockets.open.size > 0, 60_000);
const before = megabytes(pi2.pid, "VmRSS");

/** Of a process and all below it, in MB. In PSS, a page that several share counts once in all. */
async function memoryOf(pid: number): Promise<number> {
  const read = (name: string) => readFile(`/proc/${pid}/${name}`, "latin1").catch(() => "");
  const [rollup, children] = await Promise.all([read("smaps_rollup"), read(`task/${pid}/children`)]);
  const below = await Promise.all((children.match(/\d+/g) ?? []).map(Number).map(memoryOf));
  return Number(/^Pss:\s+(\d+)/m.exec(rollup)?.[1] ?? 0) / 1024 + sum(below);
}
let peakOfAll = 0;
void (async () => {
  for (; pi2.exitCode === null; await sleep(SAMPLE_EVERY_MS))
    peakOfAll = Math.max(peakOfAll, await memoryOf(pi2.pid ?? 0));
})();

// One call in 25 fails: every other time with a 429, and else with a 503 or a connection that breaks.
const FAILURES: Failure[] = [429, "drop after", 429, "drop before", 429, 503];
let calls = 0;
slack.failure = () => (++calls % 25 === 0 ? FAILURES[count.failures++ % FAILURES.length] : undefined);
const breaking = setInterval(
  () => (++count.breaks % 3 ? slack.sockets.drop() : slack.sockets.disconnect()),
  BREAK_EVERY_MS,
);

const answers = new Map<string, (message: StoredMessage) => void>();
slack.on("message", (message) => answers.get(/^Answer to (order-\d+-\d+)/.exec(message.text)?.[1] ?? "")?.(message));
const waits: number[] = [];
const began = performance.now();

async function converse(number: number): Promise<StoredMessage | undefined> {
  const channel = `C0BENCH${number % CHANNELS}`;
  let start: StoredMessage | undefined;
  for (let turn = 0; performance.now() - began < SECONDS * 1000; turn++) {
    const order = `order-${number}-${turn}`;
    const answered = new Promise<StoredMessage>((resolve) => answers.set(order, resolve));
    const sent = performance.now();
    const said = { channel, deliveries: (number + turn) % 5 === 0 ? 2 : 1 };
    if (start) slack.say({ ...said, text: order, thread: start.ts });
    else start = slack.mention(order, said);
    const answer = await Promise.race([answered, sleep(PATIENCE_MS, undefined, { ref: false })]);
    if (!answer) count.lost++;
    else if (answer.thread_ts !== start.ts || answer.channel !== channel) count.crossed++;
    waits.push((performance.now() - sent) / 1000);
  }
  return start;
}

const starts = await Promise.all(Array.from({ length: THREADS }, (_, number) => converse(number)));
clearInterval(breaking);
// Long enough for a second answer to show.
await sleep(10_000);
const peak = megabytes(pi2.pid, "VmHWM");
const cpu = cpuMs(pi2.pid ?? 0);
pi2.kill();
await once(pi2, "exit");
const posted = starts.flatMap((start) => (start ? slack.replies(start) : [])).map(({ text }) => text);
const answered = posted.filter((text) => text.startsWith("Answer to"));
count.doubled += answered.length - new Set(answered).size;
await Promise.all([slack.close(), model.close()]);

console.log(`${machine()}\n${THREADS} threads in ${CHANNELS} channels, for ${SECONDS} s`);
report("Messages", waits.length, "");
report("Sockets dropped or refreshed", count.breaks, "");
report("Calls made to fail", count.failures, "");
for (const fault of ["lost", "doubled", "crossed"] as const) report(`Messages ${fault}`, count[fault], "", 1);
report("Late acks, broken rate limits and other faults", slack.faults.length, "", 1);
for (const fault of slack.faults.slice(0, 5)) console.log(`  ${fault.slice(0, 200)}`);
report("Ack, median", median(slack.sockets.ackTimes), "ms");
report("Ack, slowest", Math.max(...slack.sockets.ackTimes), "ms", 3000);
report("From message to answer, median", median(waits), "s");
report("From message to answer, slowest", Math.max(...waits), "s");
report("Processor time a message, pi2 itself", cpu.own / waits.length, "ms");
report("Processor time a message, its git and commands", cpu.reaped / waits.length, "ms");
report("Memory before the first message", before, "MB");
report("Memory at its peak, pi2 itself", peak, "MB");
report("Memory at its peak, with sandboxes and git (PSS)", peakOfAll, "MB", 300);
