import { setMaxListeners } from "node:events";
import type { Restored } from "../checks/result.ts";
import { GoalError } from "../errors.ts";
import type { WorkerStatus } from "../events.ts";
import { readPlan } from "../plan/plan-file.ts";
import type { KeptBranch } from "./kept-work.ts";
import { LocalExecutor, type LocalOptions } from "./local-executor.ts";
import { type ScheduleResult, schedule, taskStatusReporter } from "./scheduler.ts";

interface RunPlanOptions extends LocalOptions {
  workers: number;
  /** Gets the tasks that are running, and the one that has just changed. */
  onStatus(tasks: WorkerStatus[]): void;
}

interface PlanResult extends ScheduleResult {
  restored: Restored[];
  /** All the work that is unmerged now, also that of earlier calls and goals. */
  kept: KeptBranch[];
  /** Branches that an earlier call kept, and that are gone now that their task is merged. */
  dropped: string[];
}

/**
 * Runs the open tasks of PLAN.md as far as it can, commits each on the current branch and ticks it. It first clears up
 * after a call that was killed. A plan with `problems` is an error: they are for the model to correct beforehand.
 */
export async function runPlan(options: RunPlanOptions): Promise<PlanResult> {
  // Every worker listens to it, and Node would take more than ten for a leak.
  setMaxListeners(0, options.signal);
  const executor = new LocalExecutor(options, (task, round) => show(task, "running", round));
  const keptBefore = await executor.kept();
  const recovered = await executor.recover();

  const { tasks = [], problems = [] } = readPlan(options.cwd) ?? {};
  if (problems.length > 0) throw new GoalError(`PLAN.md cannot be run. ${problems.join(" ")}`);
  const show = taskStatusReporter(options.onStatus);

  const scheduled = schedule(tasks, { executor, workers: options.workers, onState: show });
  const result = await scheduled.finally(() => executor.sweep());
  if (recovered) result.merged.unshift(recovered);
  const kept = await executor.kept();
  const dropped = keptBefore.map(({ branch }) => branch).filter((name) => !kept.some(({ branch }) => branch === name));
  return { ...result, restored: executor.restored, kept, dropped };
}
