// Pure, as course.ts is.
import type { Course, Work } from "./course.ts";
import type { Plan } from "./plan/task.ts";
import type { ScheduleResult } from "./tasks/scheduler.ts";

export type Outline = Omit<Plan, "path">;

export interface Crew extends Pick<Course, "file" | "signal"> {
  plan(): Outline | undefined;
  /** With `planning`, the lead is only to write the plan. */
  leadTurn(planning: boolean): Promise<Work>;
  runTasks(): Promise<ScheduleResult & Pick<Work, "restored">>;
}

const hasWork = (plan?: Outline) => plan?.problems.length === 0 && plan.tasks.some(({ done }) => !done);

/** The lead plans, or mends what the workers left; then the workers do the plan's open tasks. */
export async function parallelRound(crew: Crew): Promise<Work> {
  const { file, signal } = crew;
  const { advice, failedTasks, verified } = file.state;
  const plan = crew.plan();
  const planning = !plan?.tasks.length || plan.problems.length > 0 || advice.includes("replan");
  const turn = planning || failedTasks.length > 0 || !hasWork(plan) ? await crew.leadTurn(planning) : undefined;
  file.state.failedTasks = [];
  if (turn && (turn.stop || signal.aborted || !hasWork(crew.plan()))) return turn;

  const { merged, failed, stop, restored } = await crew.runTasks();
  file.save({ verified: [...new Set([...verified, ...merged])], failedTasks: failed });
  return {
    stop,
    worked: merged.length > 0 && failed.length === 0,
    restored: [...(turn?.restored ?? []), ...restored],
  };
}
