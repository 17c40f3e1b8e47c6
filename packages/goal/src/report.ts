import type { EventUsage, FileChange, Outcome } from "@pi2/agent-core";
import type { CheckResult, Verification } from "./checks/result.ts";
import type { GoalState } from "./state.ts";

export interface Ending {
  outcome: Outcome;
  /** Why it stopped. */
  reason: string;
}

export type CheckSummary = Pick<CheckResult, "ok" | "passed" | "failed" | "skipped" | "ms"> & {
  exit_code: number | null;
};

/** How a goal went, as plain data. */
export interface GoalReport extends Ending {
  goal: string;
  /** What to try next; empty when it is done. */
  next: string;
  rounds: number;
  best_round: number;
  /** Round 0 is the baseline. */
  checks: { name: string; holdout: boolean; history: (CheckSummary & { round: number })[] }[];
  objections: string[];
  restored: { path: string; round: number; saved_as?: string }[];
  set_aside: string[];
  /** Relative to the workspace root. */
  changed: FileChange[];
  /** Changed too, but ignored by git or too large, so in no commit and no checkpoint. */
  ignored: string[];
  /** With `allowTestChanges`: a diff of the tests. */
  test_changes?: string;
  branch?: string;
  /** Branches that hold work which was not merged. */
  kept: string[];
  usage: EventUsage;
  cost_usd: number | null;
}

const NEXT: Record<Outcome, string> = {
  done: "",
  failed: "Put that right, then: pi2 --resume-goal",
  stuck: "Narrow the goal, add hints to AGENTS.md, or go on with a stronger model: pi2 --resume-goal -m MODEL",
  limit: "To go on: pi2 --resume-goal",
  budget: "To go on: pi2 --resume-goal --budget USD, with a higher total",
  aborted: "To go on: pi2 --resume-goal",
};

function nextStep({ rounds, spec, refused }: GoalState, { outcome }: Ending): string {
  if (rounds.length === 0) return "It had no baseline yet, so start it again with --goal.";
  const more = outcome === "limit" && rounds.length > spec.maxRounds ? ` --max-turns ${spec.maxRounds * 2}` : "";
  const refusals =
    outcome !== "done" && refused.length > 0
      ? `Some calls were refused. To allow them, add: ${refused.join(" ")}\n`
      : "";
  return refusals + NEXT[outcome] + more;
}

export const restoredIn = (round: number, files: Verification["restored"]): GoalReport["restored"] =>
  files.map(({ path, savedAs }) => ({ path, round, ...(savedAs && { saved_as: savedAs }) }));

export function summaryOf({ ok, exitCode, passed, failed, skipped, ms }: CheckResult): CheckSummary {
  return { ok, exit_code: exitCode, passed, failed, skipped, ms };
}

export function reportOf(
  state: GoalState,
  ending: Ending,
  files: Pick<GoalReport, "changed" | "ignored" | "test_changes">,
): GoalReport {
  const { spec, rounds, monitor, kept, usage, cost } = state;
  const last: Verification | undefined = rounds.at(-1);
  const historyOf = (index: number) =>
    rounds.flatMap(({ checks }, round) => (checks[index] ? { round, ...summaryOf(checks[index]) } : []));
  return {
    ...ending,
    goal: spec.goal,
    next: nextStep(state, ending),
    rounds: Math.max(0, rounds.length - 1),
    best_round: monitor.best?.round ?? 0,
    checks: last?.checks.map(({ name, holdout }, index) => ({ name, holdout, history: historyOf(index) })) ?? [],
    objections: last?.objections ?? [],
    restored: rounds.flatMap(({ restored }, round) => restoredIn(round, restored)),
    set_aside: [...new Set(rounds.flatMap(({ setAside }) => setAside))],
    ...files,
    branch: rounds.length > 0 ? spec.branch : undefined,
    kept,
    usage,
    cost_usd: cost,
  };
}
