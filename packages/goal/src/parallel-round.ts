// No I/O: this also runs inside a durable workflow.
import type { Plan } from "./plan/task.ts";
import type { RoundPorts, RoundWork } from "./rounds.ts";
import type { ScheduleResult } from "./tasks/scheduler.ts";

export type PlanData = Omit<Plan, "path">;

export interface ParallelPorts extends Pick<RoundPorts, "goal" | "signal" | "hasMessages"> {
  plan(): PlanData | undefined;
  /** With `planning`, the lead is only to write the plan. */
  leadTurn(planning: boolean): Promise<RoundWork>;
  runTasks(): Promise<ScheduleResult & Pick<RoundWork, "restored">>;
}

const hasWork = (plan?: PlanData) => plan?.problems.length === 0 && plan.tasks.some(({ done }) => !done);

/** The lead writes the plan, or fixes what the workers left; then the workers do the plan's open tasks. */
export async function parallelRound(ports: ParallelPorts): Promise<RoundWork> {
  const { goal, signal } = ports;
  const { advice, failedTasks, verified, rounds } = goal.state;
  const plan = ports.plan();
  const mustAnswer = rounds.at(-1)?.claim !== undefined;
  const planning = !mustAnswer && (!plan?.tasks.length || plan.problems.length > 0 || advice.includes("replan"));
  const needsLead = mustAnswer || planning || failedTasks.length > 0 || !hasWork(plan) || ports.hasMessages?.();
  const turn = needsLead ? await ports.leadTurn(planning) : undefined;
  goal.state.failedTasks = [];
  if (turn && (turn.stop || signal.aborted || !hasWork(ports.plan()))) return turn;

  const { merged, failed, stop, restored } = await ports.runTasks();
  goal.save({ verified: [...new Set([...verified, ...merged])], failedTasks: failed });
  return {
    stop,
    account: turn?.account,
    finished: merged.length > 0 && failed.length === 0,
    restored: [...(turn?.restored ?? []), ...restored],
  };
}
