// Pure, as the scheduler is.
import type { WorkerStatus } from "../events.ts";
import type { Task } from "../plan/task.ts";
import type { TaskState } from "./scheduler.ts";

export type ShowTask = (task: Task, state: TaskState, round?: number) => void;

/** Gives `onStatus` every task of the plan: now, and at each change. */
export function taskBoard(tasks: readonly Task[], onStatus: (tasks: WorkerStatus[]) => void): ShowTask {
  const statuses = new Map<string, WorkerStatus>();
  for (const { id, text, done } of tasks) statuses.set(id, { id, text, state: done ? "merged" : "waiting" });
  onStatus([...statuses.values()]);
  return ({ id, text }, state, round) => {
    statuses.set(id, { id, text, state, ...(round && { round }) });
    onStatus([...statuses.values()]);
  };
}
