import type { EventUsage } from "@pi2/agent-core";
import type { AttemptSummary } from "./attempts/record.ts";
import type { CheckSummary, GoalOutcome, GoalReport } from "./report.ts";

export interface WorkerStatus {
  id: string;
  text: string;
  state: "waiting" | "running" | "verified" | "merged" | "failed";
  round?: number;
}

/** The full state for a live view; no status depends on an earlier one. */
export interface GoalStatus {
  type: "goal_status";
  /** What has just happened, in words; empty when only the figures have changed. */
  text: string;
  /** 0 during the baseline. */
  round: number;
  max_turns: number;
  checks: (CheckSummary & { name: string })[];
  /** The failures at the baseline and after each round. */
  trend: number[];
  plan: { done: number; total: number } | null;
  /** The tasks that are running, and the last whose state has changed. */
  workers: WorkerStatus[];
  /** With `--attempts`. The round, the checks and the trend are then those of the best so far. */
  attempts?: AttemptSummary[];
  cost_usd: number | null;
  budget: number | null;
}

export interface GoalEnd {
  type: "goal_end";
  outcome: GoalOutcome;
  /** The rounds that were finished. */
  turn: number;
  usage: EventUsage;
  cost_usd: number | null;
  report: GoalReport;
}

export type GoalEvent =
  | {
      type: "goal_start";
      id: string;
      goal: string;
      until: string[];
      max_turns: number;
      protected: string[];
      branch?: string;
    }
  | GoalStatus
  | GoalEnd;

export function goalEnd(report: GoalReport): GoalEnd {
  const { outcome, rounds, usage, cost_usd } = report;
  return { type: "goal_end", outcome, turn: rounds, usage, cost_usd, report };
}
