// A scenario runs one agent once, and throws unless the agent did the work.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prefixBreaks, type ReceivedRequest } from "../../packages/testkit/src/index.ts";
import { median } from "../support/measure.ts";
import { day } from "./day.ts";
import { type Lane, run } from "./lane.ts";
import { type Model, toolsOf } from "./model.ts";
import { LAST_WORD, play } from "./play.ts";
import { LINE_BYTES, source, times } from "./source.ts";
import { tui } from "./tui.ts";

/** Empty if the scenario is not for this agent. */
export type Figures = Record<string, number>;
type Scenario = (lane: Lane, model: Model) => Promise<Figures>;

const DONE = { text: LAST_WORD };
const FILE_BYTES = 20_000;

const stepFigures = (ms: number[]) => ({
  stepMs: median(ms),
  first20Ms: median(ms.slice(0, 20)),
  last20Ms: median(ms.slice(-20)),
});

async function version(lane: Lane) {
  const { started, exited, cost } = await run(lane, ["--version"]);
  return { wallMs: exited - started, cpuMs: cost.cpuMs };
}

async function hello(lane: Lane, model: Model) {
  const { firstRequestMs, wallMs, cost, last, sideRequests } = await play(lane, model, [DONE]);
  const tools = toolsOf(last.body);
  const sizes = { requestBytes: last.bytes, toolBytes: JSON.stringify(tools).length, tools: tools.length };
  return { firstRequestMs, wallMs, ...cost, ...sizes, sideRequests };
}

async function shell(lane: Lane, model: Model, steps = 200) {
  // Agents stop a model that repeats itself, so the commands differ. The last shows that they are run.
  const commands = [...times(steps - 1, (n) => `true ${n}`), "expr 271827 + 1"];
  const script = commands.map((command) => ({ calls: [lane.agent.shell(command)] }));
  const { stepsMs, wallMs, cost, last } = await play(lane, model, [...script, DONE]);
  assert(JSON.stringify(last.body).includes("271828"), "It did not run the commands.");
  return { ...stepFigures(stepsMs), wallMs, ...cost };
}

/** How many files a request holds with all their lines. */
function filesIn({ body }: ReceivedRequest): number {
  const lines = new Map<string | undefined, Set<string>>();
  for (const [line, file] of JSON.stringify(body).matchAll(/const (f\d+)_\d+ /g)) {
    lines.set(file, (lines.get(file) ?? new Set<string>()).add(line));
  }
  return [...lines.values()].filter(({ size }) => size === FILE_BYTES / LINE_BYTES).length;
}

/** 100 steps that read files, and then the same session resumed. */
async function read(lane: Lane, model: Model, filesPerStep = 1) {
  const pathOf = (n: number) => join(lane.work, `f${n}.txt`);
  const paths = times(100 * filesPerStep, pathOf);
  for (const [n, path] of paths.entries()) writeFileSync(path, source(`f${n}`, FILE_BYTES));
  const script = times(100, (step) => ({
    calls: times(filesPerStep, (n) => lane.agent.read(pathOf(step * filesPerStep + n))),
  }));
  try {
    const first = await play(lane, model, [...script, DONE]);
    const resumed = await play(lane, model, [DONE], { resume: true });
    return {
      ...stepFigures(first.stepsMs),
      ...first.cost,
      lastRequestKb: first.last.bytes / 1000,
      filesKept: filesIn(first.last),
      prefixBreaks: first.prefixBreaks,
      resumeMs: resumed.firstRequestMs,
      resumeKb: resumed.last.bytes / 1000,
      resumeBreaks: prefixBreaks([first.last, resumed.last]),
    };
  } finally {
    for (const path of paths) rmSync(path);
  }
}

async function stream(lane: Lane, model: Model, deltas = 100_000) {
  const word = (n: number) => ((n * 7919) % 36 ** 3).toString(36).padStart(3, "a") + (n % 16 === 15 ? "\n" : " ");
  const text = times(deltas - LAST_WORD.length / 4, word).join("") + LAST_WORD;
  const { afterFirstRequestMs, cost } = await play(lane, model, [{ text, chunk: 4 }]);
  return { ms: afterFirstRequestMs, ...cost };
}

/** One call that writes a file, in deltas of 20 characters. */
async function args(lane: Lane, model: Model, bytes = 1_000_000) {
  const [path, content] = [join(lane.work, "big.txt"), source("big", bytes)];
  try {
    const { stepsMs, cost } = await play(lane, model, [{ calls: [lane.agent.write(path, content)], chunk: 20 }, DONE]);
    return {
      ms: median(stepsMs),
      ...cost,
      written: Number(existsSync(path) && readFileSync(path, "utf8") === content),
    };
  } finally {
    rmSync(path, { force: true });
  }
}

async function install({ agent: { modules } }: Lane): Promise<Figures> {
  if (!modules) return {};
  const { packages } = JSON.parse(readFileSync(join(modules, ".package-lock.json"), "utf8"));
  const kilobytes = Number.parseInt(execFileSync("du", ["-sk", modules], { encoding: "utf8" }), 10);
  return { diskMb: kilobytes / 1024, packages: Object.keys(packages).length };
}

/** Four scenarios at their usual size, and at ten times that. */
async function scaling(lane: Lane, model: Model): Promise<Figures> {
  if (lane.name !== "pi2" && lane.name !== "floor") return {};
  const figures: Figures = {};
  for (const size of [1, 10]) {
    const steps = await shell(lane, model, size * 200);
    const deltas = await stream(lane, model, size * 100_000);
    const call = await args(lane, model, size * 1_000_000);
    assert(call.written, "It did not write the file.");
    const history = await read(lane, model, size);
    assert(history.filesKept === size * 100 && history.resumeBreaks === 0, "It did not keep the whole history.");
    const rows = {
      stepsMs: steps.wallMs,
      stepsRssMb: steps.rssMb,
      deltasMs: deltas.ms,
      deltasRssMb: deltas.rssMb,
      argsMs: call.ms,
      argsRssMb: call.rssMb,
      historyStepMs: history.last20Ms,
      historyResumeMs: history.resumeMs,
      historyRssMb: history.rssMb,
    };
    for (const [row, value] of Object.entries(rows)) figures[`${row}@${size}`] = value;
  }
  return figures;
}

export const SCENARIOS = {
  version,
  hello,
  shell,
  read,
  stream,
  args100k: (lane, model) => args(lane, model, 100_000),
  args1m: args,
  install,
  tui,
  day,
  scaling,
} satisfies Record<string, Scenario>;

export type ScenarioName = keyof typeof SCENARIOS;
