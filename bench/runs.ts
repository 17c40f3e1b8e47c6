// Detached runs: twenty goals at once, one that waits, a list of a thousand, and attaching to a long one.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type Step, startServer } from "../packages/testkit/src/index.ts";
import { interleaved, machine, report, timed } from "./support/measure.ts";
import { COMMAND, scratch } from "./support/places.ts";

const [GOALS, PAST_RUNS, STEPS, ROUNDS] = [20, 1000, 2000, 15];
const server = await startServer({ strict: false });
const model = ["-e", server.url, "-m", "mock", "--context-window", "100000000"];
const call = (name: string, input: object) => ({ calls: [{ name, input }] });

function project() {
  const [home, cwd] = [scratch(), scratch()];
  const env = { HOME: home, PATH: process.env.PATH, TERM: "xterm-256color" };
  writeFileSync(join(cwd, "notes.txt"), "A line of the notes, of about the usual length for one.\n".repeat(40));
  const start = "git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm Start";
  execFileSync("sh", ["-c", start], { cwd, env });
  async function pi2(...args: string[]) {
    const running = promisify(execFile)(process.execPath, [COMMAND, ...args], { cwd, env });
    running.child.stdin?.end();
    return (await running).stdout.trim();
  }
  return { home, cwd, env, pi2 };
}

function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}
const pidsOf = (id = "") => readdirSync("/proc").filter((pid) => procFile(pid, "cmdline").startsWith(`pi2 run ${id}`));

async function manyGoals() {
  const { pi2, home } = project();
  let allStarted = () => {};
  const started = new Promise<void>((resolve) => {
    allStarted = resolve;
  });
  const step: Step = async ({ body }) => {
    const replies = JSON.stringify(body).split('"role":"assistant"').length - 1;
    if (replies === 1) await started;
    return [call("read_file", { path: "notes.txt" }), call("bash", { command: "touch made" })][replies] ?? "Made.";
  };
  server.play(...Array(3 * GOALS).fill(step));
  const peaks = new Map<string, number>();
  const sampler = setInterval(() => {
    for (const pid of pidsOf().filter((pid) => procFile(pid, "environ").includes(home))) {
      // By its id, since a fork looks like its run until it starts its program.
      const [, id] = /^pi2 run (\w+)/.exec(procFile(pid, "cmdline")) ?? [];
      const [, kilobytes = 0] = /VmHWM:\s*(\d+)/.exec(procFile(pid, "status")) ?? [];
      if (id) peaks.set(id, Math.max(Number(kilobytes), peaks.get(id) ?? 0));
    }
  }, 50);
  const ms = await timed(async () => {
    const goal = [...model, "--detach", "--goal", "Make the file.", "--until", "test -f made"];
    const ids = await Promise.all(Array.from({ length: GOALS }, () => pi2(...goal)));
    allStarted();
    for (const id of ids) await pi2("wait", id);
  });
  clearInterval(sampler);
  assert.equal(peaks.size, GOALS);
  report(`${GOALS} detached goals at once, all done in`, ms / 1000, "s");
  report("  the largest one's peak memory", Math.max(...peaks.values()) / 1024, "MB", 100);
}

async function longList() {
  const { pi2, home } = project();
  server.play(call("bash", { command: "touch made" }), "Made.");
  const id = await pi2(...model, "--detach", "--goal", "Make the file.", "--until", "test -f made");
  await pi2("wait", id);
  const folder = join(home, ".local/share/pi2/runs");
  const file = join(
    folder,
    readdirSync(folder, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith(".json")) ?? "",
  );
  for (let count = 1; count < PAST_RUNS; count++) {
    const other = count.toString(16).padStart(8, "0");
    writeFileSync(file.replace(id, other), readFileSync(file, "utf8").replaceAll(id, other));
  }
  assert.equal((await pi2("runs")).split("\n").length, PAST_RUNS + 1);
  const ms = await interleaved(ROUNDS, {
    version: () => timed(() => pi2("--version")),
    runs: () => timed(() => pi2("runs")),
  });
  report(`pi2 runs over ${PAST_RUNS} runs`, ms.runs, "ms");
  report("  against pi2 --version", ms.runs / ms.version, "x", 2);
}

async function longRun() {
  const { pi2, cwd, env } = project();
  const reads = Array.from({ length: STEPS }, (_, step) => call("read_file", { path: "notes.txt", limit: 40 + step }));
  server.play(...reads, { ...call("bash", { command: "./deploy" }), text: "Finishing." });
  const id = await pi2(...model, "--detach", "--max-calls", String(2 * STEPS), "-p", "Read it.");
  const [pid = ""] = pidsOf(id);
  // The server keeps every request, and each has the whole history.
  while (!(await pi2("runs")).includes("waiting")) await sleep(200).then(() => server.requests.splice(0));

  // V8 shrinks its heap a few times after the work has stopped.
  await sleep(45_000);
  const ticks = () =>
    procFile(pid, "stat")
      .replace(/^.*\) /, "")
      .split(" ")
      .slice(11, 13)
      .map(Number);
  const before = ticks();
  await sleep(10_000);
  report(
    "A waiting run's processor time in 10 s",
    10 * ticks().reduce((sum, now, at) => sum + now - (before[at] ?? 0), 0),
    "ms",
    20,
  );

  /** To the frame that has this text. */
  const draws = (args: string[], text: string) =>
    new Promise<number>((resolve) => {
      const began = performance.now();
      const line = `stty cols 120 rows 40; exec ${[process.execPath, COMMAND, ...args].map((word) => `'${word}'`).join(" ")}`;
      let [seen, ms] = ["", 0];
      const terminal = execFile("script", ["-qfc", line, "/dev/null"], { cwd, env }, () => resolve(ms));
      terminal.stdout?.on("data", (data) => {
        seen += data;
        if (ms || !seen.includes(text)) return;
        ms = performance.now() - began;
        terminal.kill();
      });
    });
  const ms = await interleaved(ROUNDS, {
    empty: () => draws(model, "context"),
    attached: () => draws(["attach", id], "Finishing."),
  });
  await pi2("stop", id);
  report(`Attaching to a run of ${STEPS} steps, to its history`, ms.attached, "ms");
  report("  against an empty console", ms.attached / ms.empty, "x", 2);
}

console.log(machine());
const wanted = process.argv.slice(2);
for (const [name, part] of Object.entries({ goals: manyGoals, list: longList, attach: longRun }))
  if (wanted.length === 0 || wanted.includes(name)) await part();
await server.close();
