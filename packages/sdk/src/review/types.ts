import type { EventUsage } from "@pi2/agent-core";
import type { GoalOutcome, GoalReport, Refusal } from "@pi2/goal";
import type { ReversalReport } from "../session/reversal-report.ts";

export type RunState = "running" | "waiting" | "interrupted" | GoalOutcome | "discarded";

/** Which run is meant. A row of `pi2 runs` will do. */
export interface RunReference {
  id: string;
  kind: "goal" | "session";
  /** The file of its session, or "". */
  session: string;
  project?: string;
  /** For a goal that has no baseline, and so no records of its own. */
  title?: string;
  branch?: string | null;
  reason?: string | null;
  /** As the list of runs has it, which alone knows whether a conversation is live. */
  state?: RunState;
  /** Of a conversation, only the turns between these times are the run's. */
  started_at?: string;
  updated_at?: string;
}

export interface ReviewFile {
  /** From the project's root. */
  path: string;
  change: "added" | "changed" | "deleted";
  /** It is a test, or something that tests depend on. */
  test: boolean;
  /** Lines. */
  added: number;
  removed: number;
  /** A unified diff. It has the file's text as it is, so clean it before printing it. */
  patch: string;
  /** Why the patch is empty, or for `too_large` perhaps only its start. `no_copy`: ignored by git, or no longer saved. */
  not_shown: "secret" | "too_large" | "no_copy" | null;
}

/** The account of a run, as plain data with the secrets masked. */
export interface RunReview {
  id: string;
  kind: "goal" | "session";
  state: RunState;
  /** What was asked, and what the user said after that. */
  request: string;
  messages: string[];
  /** Why it ended. */
  reason: string;
  /** Null for a conversation. */
  rounds: number | null;
  /** As they last ran. `tries` is for a holdout: how often a model's work was put to it. */
  checks: { name: string; ok: boolean; passed: number; failed: number; tries?: number }[];
  attempts?: GoalReport["attempts"];
  proof: GoalReport["proof"];
  proved_by: GoalReport["proved_by"];
  /** The files whose existing tests were changed or deleted. */
  changed_tests: string[];
  /** The model's last words. */
  summary: string;
  /** What pi2 itself has noticed. */
  warnings: string[];
  refused: Refusal[];
  /** Changed tests come first, and then new ones. */
  files: ReviewFile[];
  branch: string | null;
  /** Branches that hold work which was not merged. */
  kept: string[];
  merged_into: string | null;
  pull_request: string | null;
  usage: EventUsage;
  cost_usd: number | null;
  /** What to try, for a goal that has stopped short. */
  next: string;
  /** What can be done with it now. */
  actions: ("accept" | "merge" | "resume" | "discard")[];
}

export interface MergeResult {
  /** With any but the first two, nothing has changed. */
  result: "merged" | "already_merged" | "conflict" | "checks_failed" | "moved" | "uncommitted";
  into: string;
  /** What happened and, unless it is merged, what to do. */
  message: string;
  /** Those that ran on the merged result. `excerpt` is always empty for a holdout. */
  checks: { name: string; ok: boolean; passed: number; failed: number; excerpt: string }[];
}

export interface Acceptance {
  id: string;
  /** After a merge that was refused, it is as it was. */
  outcome: "done" | "review";
  goal: string;
  branch?: string;
  pull_request?: string;
  merge?: MergeResult;
}

export interface Discard extends Pick<ReversalReport, "files" | "left_alone" | "failed" | "kept" | "notices"> {
  id: string;
  /** False if some files could not be written. Discarding it again finishes it. */
  discarded: boolean;
  /** Those that were deleted, each with its last commit, and how many of its commits came after the goal's own. */
  branches: { name: string; commit: string; later_commits: number }[];
}
