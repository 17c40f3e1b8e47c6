// How fast the web app opens and scrolls a session of 2,000 steps, in Chromium, and how much its first load fetches. Takes [ROUNDS] [PIXELS].
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import type { Page } from "playwright-core";
import type { Message } from "../packages/ai/src/index.ts";
import { SessionStore } from "../packages/session/src/index.ts";
import { startServer } from "../packages/testkit/src/index.ts";
import { interleaved, machine, median, report } from "./support/measure.ts";
import { COMMAND, ROOT, scratch } from "./support/places.ts";

const [ROUNDS = 7, PIXELS = 200] = process.argv.slice(2).map(Number);
const STEPS = 2000;
const OUTPUT = 'export const greeting = "grüß dich";\n'.repeat(200);
const [home, project] = [scratch(), realpathSync(scratch())];

/** Each step has some Markdown, a call, and a result of up to 4 kB. */
function writeSession(stepsPerTurn: number): string {
  const { journal } = new SessionStore(join(home, "sessions"), project).create();
  const say = (message: Message) => journal.append({ type: "message", message });
  const text = (text: string) => ({ type: "text" as const, text });
  const origin = { provider: "endpoint", wire: "chat", model: "mock" };
  const reply = {
    role: "assistant",
    origin,
    usage: { input: 9000, output: 120, cacheRead: 0, cacheWrite: 0 },
  } as const;
  for (let step = 1; step <= STEPS; step++) {
    if (step % stepsPerTurn === 1) say({ role: "user", content: [text(`Task ${step}`)] });
    const call = {
      type: "tool_call",
      id: `call_${step}`,
      name: "read_file",
      input: { path: `src/${step}.ts` },
    } as const;
    say({
      ...reply,
      content: [text(`Step **${step}**: I will read \`src/${step}.ts\` next.`), call],
      stopReason: "tool_use",
    });
    say({
      role: "tool",
      callId: call.id,
      name: call.name,
      content: [text(OUTPUT.slice(0, (step * 7919) % 4000))],
      isError: false,
    });
    if (step % stepsPerTurn === 0) say({ ...reply, content: [text(`Done after ${step}.`)], stopReason: "stop" });
  }
  journal.close();
  return basename(journal.path, ".jsonl");
}

const sessions = { turns: writeSession(20), oneTurn: writeSession(STEPS) };
const model = await startServer();
const pi2 = spawn(process.execPath, [COMMAND, "serve", "--port", "0", "-e", model.url], {
  cwd: project,
  env: { HOME: home, PI_DATA_HOME: home, PATH: process.env.PATH },
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => pi2.kill());
const [link] = await once(createInterface(pi2.stdout), "line");

// It cannot be bundled.
const { chromium } = createRequire(join(ROOT, "package.json"))("playwright-core") as typeof import("playwright-core");
const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});

const ROOT_OF_CHAT = 'document.querySelector("pi2-chat").shadowRoot';

/** From the start of the navigation, with an empty cache, to the frame that has `text` and the session's header. */
async function open(session: string, text: string) {
  const page = await browser.newPage();
  await page.goto(`${link}&session=${session}`, { waitUntil: "commit" });
  const root = ROOT_OF_CHAT.replace(").", ")?.");
  const shown = `${root}?.querySelector("select") && ${root}.querySelector("[role=log]").textContent.includes("${text}")`;
  const waiting = `(async () => { while (!(${shown})) await new Promise(requestAnimationFrame); return performance.now() })()`;
  return { page, ms: Number(await page.evaluate(waiting)) };
}

const timeToOpen = (session: string, text: string) => async () => {
  const { page, ms } = await open(session, text);
  await page.close();
  return ms;
};

/** Scrolls by so many pixels each frame until the end, and gives the time between frames. */
const scrolling = (pixels: number, until: string) => `(async () => {
  const box = ${ROOT_OF_CHAT}.querySelector(".scroller");
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); !(${until}); ) {
    if (frames.length * ${PIXELS} > 2e6) throw new Error("The scrolling is stuck at " + box.scrollTop + " of " + box.scrollHeight);
    box.scrollTop += ${pixels};
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
})()`;

async function reportScrolling(label: string, page: Page, script: string): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const frames = (await page.evaluate<number[]>(script)).sort((a, b) => a - b);
  const { metrics } = await devtools.send("Performance.getMetrics");
  const seconds = metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN;
  report(`${label}: median frame`, median(frames), "ms", 20);
  report("  95th percentile", frames[Math.floor(0.95 * frames.length)] ?? Number.NaN, "ms", 50);
  report("  CPU time of the page's thread, a frame", (1000 * seconds) / frames.length, "ms", 16);
}

console.log(machine());
const end = `Done after ${STEPS}.`;
const times = await interleaved(ROUNDS, {
  empty: timeToOpen("empty", "What shall we work on?"),
  turns: timeToOpen(sessions.turns, end),
  oneTurn: timeToOpen(sessions.oneTurn, end),
});
report("Open an empty session", times.empty, "ms");
report(`Open ${STEPS} steps in 100 turns`, times.turns, "ms");
report("  against the empty one", times.turns / times.empty, "x", 5);
report(`Open ${STEPS} steps in one turn`, times.oneTurn, "ms");
report("  against the empty one", times.oneTurn / times.empty, "x", 5);

const { page } = await open(sessions.oneTurn, end);
const fetched =
  'performance.getEntries().reduce((sum, one) => sum + (one.name.includes("/chat") ? one.transferSize : 0), 0)';
report("First load, compressed", Number(await page.evaluate(fetched)) / 1000, "kB", 150);
const atStart = 'box.scrollTop === 0 && !box.querySelector(".earlier")';
await reportScrolling("Scroll up to the start, loading it", page, scrolling(-PIXELS, atStart));
const atEnd = "box.scrollTop + box.clientHeight >= box.scrollHeight - 1";
await reportScrolling("Scroll down through all of it", page, scrolling(PIXELS, atEnd));
await browser.close();
await model.close();
pi2.kill();
