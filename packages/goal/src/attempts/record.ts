// What a goal stores and tells of its attempts. No I/O.
import type { EventUsage } from "@pi2/agent-core";
import type { GoalOutcome } from "../report.ts";
import type { GoalState } from "../state.ts";

/** How one attempt at a goal stands, or how it ended. */
export interface AttemptSummary {
  /** From 1. */
  number: number;
  /** As it was named. Null for the session's. */
  model: string | null;
  state: "running" | GoalOutcome;
  /** Why it ended; empty while it runs. */
  reason: string;
  /** Those that it has finished. */
  rounds: number;
  /** When its checks last ran. */
  failures: number;
  /** Its work is the goal's. */
  kept: boolean;
  usage: EventUsage;
  cost_usd: number | null;
}

export interface AttemptsRecord {
  summaries: AttemptSummary[];
  /** The checkouts are still there, and none of their work is the goal's yet. */
  isOpen: boolean;
  /** The best so far, with the snapshot that it began at. */
  best: { number: number; start?: string };
  /** The files that the baseline's checks wrote, so that the attempts began with other versions than the user has. */
  rewritten: string[];
}

/** Once an attempt's work is kept, the goal goes on as any other. */
export const needsAttempts = ({ spec, attempts }: GoalState) =>
  spec.attempts !== undefined && (attempts?.isOpen || !attempts?.summaries.some(({ kept }) => kept));

/** For each attempt, its model if it has one of its own. */
export const modelsOf = ({ spec: { attempts = [] } }: GoalState): (string | null)[] =>
  typeof attempts === "number" ? Array(attempts).fill(null) : attempts;
