import type { AttemptSummary, GoalOutcome, Mode } from "@pi2/sdk";

/** A goal, or a conversation that works without a terminal. */
export interface RunInfo {
  /** For a goal, the goal's id. */
  id: string;
  kind: "goal" | "session";
  /** `waiting`: for an answer. `interrupted`: its process ended before its work did. */
  state: "running" | "waiting" | "interrupted" | GoalOutcome | "discarded";
  title: string;
  project: string;
  /** The session's file; empty if it has none. */
  session: string;
  branch: string | null;
  round: number | null;
  max_turns: number | null;
  /** The failures at the baseline and after each round. */
  trend: number[];
  /** How each stands, for a goal with `--attempts`. */
  attempts?: Pick<AttemptSummary, "state">[];
  cost_usd: number | null;
  budget: number | null;
  /** Why it ended, or what it asks. */
  reason: string | null;
  started_at: string;
  updated_at: string;
}

export const RECORD_VERSION = 1;

/** A run's file. Only its own process writes it while that lives. */
export interface RunRecord {
  version: number;
  run: RunInfo;
  /** The name of its process's socket, which takes connections for as long as the run is under way. */
  socket?: string;
  /** It still names the run when the branch has gone, as when the goal made nothing. */
  askedBranch?: string;
  /** Messages that were taken and that the model has not read. A resume queues them again. */
  unread?: string[];
  /** What its session must keep when it is opened again. */
  confinement?: { cwd: string; mode: Mode; deny: string[]; sandbox?: boolean };
}

export const isUnderWay = ({ state }: Pick<RunInfo, "state">) => state === "running" || state === "waiting";
