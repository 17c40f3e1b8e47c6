// Sets tasks up, and proves each fit to be scored: its start must fail, and its reference solution must pass.
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { apply, initRepository } from "../bench/replay/clone.ts";
import { git } from "../bench/replay/commands.ts";
import { copyExactly } from "../bench/replay/restore.ts";
import { remove } from "./sandbox.ts";
import { inParallel } from "./schedule.ts";
import type { Task } from "./sources/task.ts";
import { readJson, type Store, writeJson } from "./store.ts";
import { type Judging, judge, NO_REWARD, type Prepared, withScript } from "./verdict.ts";

export interface LeftOut {
  task: string;
  why: string;
}

interface Preparing extends Judging {
  store: Store;
  jobs: number;
  stopping: AbortSignal;
  say(line: string): void;
}

const SETUP_TIMEOUT_MS = 30 * 60_000;

/** A task that proved fit is not tried again. One that did not is, since the machine may have been mended. */
export async function prepare(tasks: Task[], context: Preparing): Promise<{ ready: Prepared[]; leftOut: LeftOut[] }> {
  const { store, say, stopping } = context;
  const record = (task: Task) => join(store.taskFolder(task), "fit.json");
  const placed = (task: Task): Prepared => ({
    task,
    start: join(store.taskFolder(task), "start"),
    home: store.homeFolder(task),
    needed: readJson<{ needed: number }>(record(task))?.needed ?? 0,
  });
  const leftOut: LeftOut[] = [];
  const leaveOut = (task: Task, why: string) => {
    leftOut.push({ task: task.name, why });
    say(`${task.name} is left out: ${why}`);
  };

  const fresh = tasks.filter((task) => !existsSync(record(task)));
  if (fresh.length > 0) say(`Setting up ${fresh.length} of ${tasks.length} tasks, and trying their tests.`);
  const setUp: Task[] = [];
  // Those that share a home take turns, and nothing else uses it meanwhile.
  const homes = [...new Set(fresh.map(({ home }) => home))];
  await inParallel(homes, context.jobs, async (home) => {
    for (const task of fresh.filter((one) => one.home === home)) {
      if (stopping.aborted) return;
      const problem = await setUpTask(placed(task), context);
      if (problem) leaveOut(task, problem);
      else setUp.push(task);
      if (!problem && task.setup) say(`${task.name} is set up`);
    }
  });
  await inParallel(setUp, context.jobs, async (task) => {
    if (stopping.aborted) return;
    const needed = await tryTests(placed(task), context);
    if (typeof needed === "string") return leaveOut(task, needed);
    writeJson(record(task), { needed });
    say(`${task.name} is ready`);
  });
  return { ready: tasks.filter((task) => existsSync(record(task))).map(placed), leftOut };
}

async function setUpTask({ task, start, home }: Prepared, { sandbox, store }: Preparing): Promise<string | undefined> {
  const folder = store.taskFolder(task);
  await remove(folder);
  await Promise.all([folder, home].map((path) => mkdir(path, { recursive: true })));
  await task.populate(start);
  const isRepository = existsSync(join(start, ".git"));
  if (task.setup) {
    const log = join(folder, "setup.log");
    const job = { argv: ["bash", "-c", task.setup], work: start, home, log, timeoutMs: SETUP_TIMEOUT_MS };
    // Git is run there from outside the sandbox, so it must find no settings that a set-up wrote.
    const mounts = isRepository ? [{ from: join(start, ".git"), at: "/app/.git" }] : [];
    if ((await sandbox.run({ ...job, mounts, isSetup: true })).code !== 0) return `its set-up fails (${log})`;
  }
  if (isRepository) return undefined;
  await remove(join(start, ".git"));
  await initRepository(start);
  await git(start, "add", "--all");
  await git(start, "commit", "-q", "--no-verify", "--allow-empty", "-m", "Start");
  return undefined;
}

/** How many tests a solution must pass, or why the task cannot be scored. */
async function tryTests(prepared: Prepared, context: Preparing): Promise<number | string> {
  const { task, start, home } = prepared;
  const at = (name: string) => join(context.store.taskFolder(task), name);
  const unsolved = await judge(prepared, start, at("start.log"), context);
  if (unsolved.solved) return "its tests pass before any work";

  const work = at("reference");
  await copyExactly(start, work);
  try {
    if ("check" in task.judge) {
      await apply(work, task.judge.reference);
    } else if (task.judge.solutionFolder) {
      const mounts = await withScript(task.judge.solutionFolder, "/solution", "solve.sh", at("solve.sh"));
      const job = { argv: ["bash", "/solution/solve.sh"], work, home, mounts, log: at("solve.log") };
      await context.sandbox.run({ ...job, timeoutMs: context.testTimeoutMs });
    } else {
      return unsolved.why === NO_REWARD ? `${NO_REWARD} (${at("start.log")})` : 0;
    }
    const { solved, why, passed } = await judge(prepared, work, at("reference.log"), context);
    if (!solved) return `with its reference solution, ${why} here (${at("reference.log")})`;
    return "check" in task.judge && task.judge.fixedCount ? passed : Math.min(passed, Math.max(unsolved.ran, 1));
  } finally {
    await remove(work);
  }
}
