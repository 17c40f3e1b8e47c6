import type { Verification } from "./checks/result.ts";
import type { GoalEvent, WorkerStatus } from "./events.ts";
import { readPlan } from "./plan/plan-file.ts";
import { summaryOf } from "./report.ts";
import type { GoalState } from "./state.ts";

/** Tells the front end how a goal stands. */
export class Status {
  round: number;
  workers: WorkerStatus[] = [];
  /** Where PLAN.md is looked for. */
  cwd?: string;
  readonly #state: GoalState;
  readonly #emit: (event: GoalEvent) => void;

  constructor(state: GoalState, emit: (event: GoalEvent) => void) {
    this.#state = state;
    this.#emit = emit;
    this.round = Math.max(0, state.rounds.length - 1);
  }

  say(text = ""): void {
    const { spec, rounds, cost } = this.#state;
    const tasks = this.cwd ? readPlan(this.cwd)?.tasks : undefined;
    this.#emit({
      type: "goal_status",
      text,
      round: this.round,
      max_turns: spec.maxRounds,
      checks: rounds.at(-1)?.checks.map((check) => ({ name: check.name, ...summaryOf(check) })) ?? [],
      trend: rounds.map(failuresIn),
      plan: tasks?.length ? { done: tasks.filter(({ done }) => done).length, total: tasks.length } : null,
      workers: this.workers,
      cost_usd: cost,
      budget: spec.budget ?? null,
    });
  }
}

/** A check that fails counts for at least one. */
function failuresIn({ checks }: Verification): number {
  return checks.reduce((sum, { ok, failed }) => sum + (ok ? 0 : Math.max(1, failed)), 0);
}
