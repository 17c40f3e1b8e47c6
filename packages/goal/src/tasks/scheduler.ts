// No I/O, clock, randomness or node: import, here or in what this imports: it must replay inside a durable workflow.
import type { Stop } from "@pi2/agent-core";
import type { WorkerStatus } from "../events.ts";
import { expandPatterns, type FilePatterns, mayOverlap } from "../plan/patterns.ts";
import { byId, type Task } from "../plan/task.ts";

export type Attempt<Work> =
  | { outcome: "verified"; work: Work }
  /** `final`: another attempt would end the same. */
  | { outcome: "failed"; reason: string; final?: boolean }
  /** The budget ran out, or the run was aborted: nothing more is to be started. */
  | { outcome: "stopped"; stop: Stop };

/** Does the work that the scheduler orders. `Work` is how it refers to a verified task's changes. */
export interface TaskExecutor<Work> {
  /** Starts from all that has been merged. `earlier` is why the first attempt failed. */
  run(task: Task, earlier?: string): Promise<Attempt<Work>>;
  /** Never called twice at once. Resolves to the conflict, if there is one. */
  merge(task: Task, work: Work): Promise<string | undefined>;
}

export type TaskState = "waiting" | "running" | "verified" | "merged" | "failed";

interface ScheduleOptions<Work> {
  executor: TaskExecutor<Work>;
  workers: number;
  onState?(task: Task, state: TaskState): void;
}

export interface ScheduleResult {
  merged: string[];
  /** Unless it was stopped, every open task that was not merged. */
  failed: { id: string; reason: string }[];
  stop?: Stop;
}

export const ABORTED: Stop = { outcome: "aborted", reason: "The run was interrupted." };

/**
 * Once this many tasks have failed twice and none has been merged, the cause is likely common to all, so the run stops.
 */
const MAX_FAILURES_WITHOUT_MERGE = 3;
/** A wave is full with this many. Each is compared with all others, and a workflow has only seconds for that. */
const WAVE_PATTERNS = 500;

/**
 * Runs the open tasks in waves. What is in a wave, and the order of the merges, follow from the plan and the outcomes
 * alone, never from which worker was faster.
 */
export async function schedule<Work>(plan: readonly Task[], options: ScheduleOptions<Work>): Promise<ScheduleResult> {
  const { executor, workers, onState } = options;
  const result: ScheduleResult = { merged: [], failed: [] };
  const done = new Set(plan.filter((task) => task.done).map(({ id }) => id));
  const open = plan.filter((task) => !task.done).sort(byId);
  const pending = new Map(open.map((task) => [task, expandPatterns(task.files)]));
  const firstFailures = new Map<Task, string>();
  const errors: unknown[] = [];

  async function attempt(task: Task): Promise<Attempt<Work> | undefined> {
    if (result.stop || errors.length > 0) return undefined;
    onState?.(task, "running");
    const tried = await executor.run(task, firstFailures.get(task));
    if (tried.outcome === "stopped") result.stop ??= tried.stop;
    onState?.(task, tried.outcome === "verified" ? "verified" : "waiting");
    return tried;
  }

  async function settle(task: Task, tried?: Attempt<Work>): Promise<void> {
    if (!tried || tried.outcome === "stopped") return;
    const reason = tried.outcome === "failed" ? tried.reason : await executor.merge(task, tried.work);
    if (reason === undefined) {
      pending.delete(task);
      done.add(task.id);
      result.merged.push(task.id);
      onState?.(task, "merged");
    } else if (firstFailures.has(task) || (tried.outcome === "failed" && tried.final)) fail(task, reason);
    else {
      firstFailures.set(task, reason);
      onState?.(task, "waiting");
    }
  }

  function fail(task: Task, reason: string): void {
    pending.delete(task);
    result.failed.push({ id: task.id, reason });
    onState?.(task, "failed");
  }

  while (!result.stop && (result.merged.length > 0 || result.failed.length < MAX_FAILURES_WITHOUT_MERGE)) {
    const ready = [...pending].filter(([{ needs }]) => needs.every((id) => done.has(id)));
    const fresh = ready.filter(([task]) => !firstFailures.has(task));
    const wave = nextWave(fresh.length > 0 ? fresh : ready.slice(0, 1));
    if (wave.length === 0) break;
    // An error waits for the attempts under way, so that none outlives this call.
    const note = (error: unknown) => void errors.push(error);
    const inSlot = slots(workers);
    const attempts = wave.map((task) => inSlot(() => attempt(task).catch(note)));
    for (const [at, task] of wave.entries()) await settle(task, await attempts[at]).catch(note);
    if (errors.length > 0) throw errors[0];
  }
  for (const task of result.stop ? [] : [...pending.keys()]) {
    const missing = task.needs.filter((id) => !done.has(id)).join(", ");
    const why = missing ? `It needs ${missing}, which could not be merged.` : "It was not run: all others had failed.";
    fail(task, firstFailures.get(task) ?? why);
  }
  return result;
}

/** The first task, and each later one that cannot touch the files of those before it. */
function nextWave(ready: readonly [Task, FilePatterns][]): Task[] {
  const wave: [Task, FilePatterns][] = [];
  let patterns = 0;
  for (const [task, claim] of ready) {
    if (patterns >= WAVE_PATTERNS) break;
    const fits = ([, other]: [Task, FilePatterns]) => claim.length > 0 && other.length > 0 && !mayOverlap(claim, other);
    if (!wave.every(fits)) continue;
    wave.push([task, claim]);
    patterns += claim.length;
  }
  return wave.map(([task]) => task);
}

/** Runs jobs in the order given, at most `count` at a time. */
export function slots(count: number): <Result>(job: () => Promise<Result>) => Promise<Result> {
  let free = Math.max(1, count);
  const queue: (() => void)[] = [];
  return async (job) => {
    if (free > 0) free--;
    else await new Promise<void>((start) => queue.push(start));
    try {
      return await job();
    } finally {
      const next = queue.shift();
      if (next) next();
      else free++;
    }
  };
}

type ShowTask = (task: Task, state: TaskState, round?: number) => void;

/** Gives `onStatus`, at each change, that task and those that are running or await a merge. The others would only make a long plan slow. */
export function taskStatusReporter(onStatus: (tasks: WorkerStatus[]) => void): ShowTask {
  const shown = new Map<string, WorkerStatus>();
  return ({ id, text }, state, round) => {
    shown.set(id, { id, text, state, ...(round && { round }) });
    onStatus([...shown.values()]);
    if (state !== "running" && state !== "verified") shown.delete(id);
  };
}
