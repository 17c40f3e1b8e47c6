// Pure, as the scheduler is.
import type { WorkerStatus } from "../events.ts";
import type { Task } from "../plan/task.ts";
import type { TaskState } from "./scheduler.ts";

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
