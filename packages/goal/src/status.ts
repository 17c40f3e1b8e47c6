import type { Verification } from "./checks/result.ts";
import type { GoalEvent, WorkerStatus } from "./events.ts";
import type { Task } from "./plan/task.ts";
import { summaryOf } from "./report.ts";
import type { GoalState } from "./state.ts";

/** Tells the front end how a goal stands. */
export class Status {
  round: number;
  workers: WorkerStatus[] = [];
  /** Those of PLAN.md as it is now. */
  tasks?: () => readonly Task[] | undefined;
  readonly #state: GoalState;
  readonly #emit: (event: GoalEvent) => void;

  constructor(state: GoalState, emit: (event: GoalEvent) => void) {
    this.#state = state;
    this.#emit = emit;
    this.round = Math.max(0, state.rounds.length - 1);
  }

  start(protectedFiles: readonly string[]): void {
    const { goal, until, maxRounds, branch } = this.#state.spec;
    this.#emit({
      type: "goal_start",
      id: this.#state.id,
      goal,
      until,
      max_turns: maxRounds,
      protected: [...protectedFiles],
      ...(branch && { branch }),
    });
  }

  say(text = ""): void {
    const { spec, rounds, cost, attempts } = this.#state;
    const tasks = this.tasks?.();
    this.#emit({
      type: "goal_status",
      text,
      round: this.round,
      max_turns: spec.maxRounds,
      checks: rounds.at(-1)?.checks.map((check) => ({ name: check.name, ...summaryOf(check) })) ?? [],
      trend: rounds.map(failuresIn),
      plan: tasks?.length ? { done: tasks.filter(({ done }) => done).length, total: tasks.length } : null,
      workers: this.workers,
      ...(attempts && { attempts: structuredClone(attempts.summaries) }),
      cost_usd: cost,
      budget: spec.budget ?? null,
    });
  }
}

/** A check that fails counts for at least one. */
export function failuresIn({ checks }: Verification): number {
  return checks.reduce((sum, { ok, failed }) => sum + (ok ? 0 : Math.max(1, failed)), 0);
}
