import type { EventUsage, FileChange, Outcome } from "@pi2/agent-core";
import { nextSteps } from "./advice.ts";
import type { AttemptSummary } from "./attempts/record.ts";
import type { CheckResult, Verification } from "./checks/result.ts";
import type { TestChanges } from "./guard/verifier.ts";
import { objectionText, openObjections, type Review } from "./reviewer/reviews.ts";
import type { GoalState } from "./state.ts";

/** `review`: the checks pass, but a person must judge the work. `blocked`: the model needs something from the user. */
export type GoalOutcome = Outcome | "review" | "blocked";

export interface Ending {
  outcome: GoalOutcome;
  /** Why it stopped. */
  reason: string;
}

/** How a goal ends whose signal has aborted. */
export function abortOf({ reason }: AbortSignal): Ending {
  return (reason as { stop?: Ending } | undefined)?.stop ?? { outcome: "aborted", reason: "Interrupted." };
}

/** A call that the policy or the guard refused. */
export interface Refusal {
  tool?: string;
  reason: string;
  /** The flags that would admit it. */
  remedy?: string;
}

export type CheckSummary = Pick<CheckResult, "ok" | "passed" | "failed" | "skipped" | "ms"> & {
  exit_code: number | null;
};

/** How a goal went, as plain data. */
export interface GoalReport extends Ending {
  id: string;
  goal: string;
  /** The model's final message. */
  summary: string;
  /** The checks and tests that went from failing to passing. */
  proof: string[];
  /** `own_tests`: the model wrote all of the proof. `keep_green`: none was asked for. */
  proved_by: "checks" | "own_tests" | "keep_green" | null;
  /** What to try next; empty when it is done. */
  next: string;
  rounds: number;
  best_round: number;
  /** Round 0 is the baseline. With `exit_code_only`, the check printed no report that could be read. */
  checks: {
    name: string;
    holdout: boolean;
    exit_code_only: boolean;
    history: (CheckSummary & { round: number })[];
    /** For a holdout: how often a model's work was put to it, in all attempts. Each try makes a pass say less. */
    tries?: number;
  }[];
  /** With `--attempts`. The rest of the report is of the one that was kept, but the spend is that of all. */
  attempts?: AttemptSummary[];
  /** Why the guard or the reviewer does not accept the work. */
  objections: string[];
  /** Left out if the work was never put to a reviewer. */
  reviews?: Review[];
  refused: Refusal[];
  restored: { path: string; round: number; saved_as?: string }[];
  set_aside: string[];
  /** Relative to the workspace root. */
  changed: FileChange[];
  /** Changed too, but ignored by git or too large, so in no commit and no checkpoint. */
  ignored: string[];
  /** The files whose tests of the start were changed or deleted. */
  changed_tests: string[];
  /** A diff of those, unless the originals passed too and the goal is done. */
  test_changes?: string;
  branch?: string;
  /** The address of its pull request. */
  pull_request?: string;
  /** Branches that hold work which was not merged. */
  kept: string[];
  usage: EventUsage;
  cost_usd: number | null;
}

/** What the files show at the end. */
export interface FinalFiles extends Pick<GoalReport, "changed" | "ignored"> {
  tests?: TestChanges;
  /** Put back after the last round. */
  restored?: Verification["restored"];
}

export function summaryOf({ ok, exitCode, passed, failed, skipped, ms }: CheckResult): CheckSummary {
  return { ok, exit_code: exitCode, passed, failed, skipped, ms };
}

export function reportOf(state: GoalState, ending: Ending, files: FinalFiles): GoalReport {
  const { id, spec, rounds, monitor, kept, usage, cost, summary, refused } = state;
  const last: Verification | undefined = rounds.at(-1);
  const historyOf = (index: number) =>
    rounds.flatMap(({ checks }, round) => (checks[index] ? { round, ...summaryOf(checks[index]) } : []));
  const claim = ending.outcome === "done" || ending.outcome === "review" ? last?.claim : undefined;
  const withoutProof = claim && spec.keepGreen ? "keep_green" : null;
  const wasJudged = ending.outcome === "done" && !spec.allowTestChanges;
  const restored = [...rounds.map((round) => round.restored), files.restored ?? []].flatMap((some, round) =>
    some.map(({ path, savedAs }) => ({ path, round, ...(savedAs && { saved_as: savedAs }) })),
  );
  const report: GoalReport = {
    ...ending,
    id,
    goal: spec.goal,
    summary,
    proof: claim?.proof ?? [],
    proved_by: claim?.proof.length ? (claim.ownTests ? "own_tests" : "checks") : withoutProof,
    next: "",
    rounds: Math.max(0, rounds.length - 1),
    best_round: monitor.best?.round ?? 0,
    checks: (last?.checks ?? []).map(({ name, holdout, exitCodeOnly = false }, index) => ({
      name,
      holdout,
      exit_code_only: exitCodeOnly,
      history: historyOf(index),
      ...(holdout && { tries: Math.max(state.tries ?? 0, rounds.length - 1) }),
    })),
    ...(state.attempts && { attempts: state.attempts.summaries }),
    objections: [...(last?.objections ?? []), ...openObjections(state).map((one) => `Reviewer: ${objectionText(one)}`)],
    reviews: state.reviews?.map(({ digest: _, ...review }) => review),
    refused,
    restored,
    set_aside: [...new Set(rounds.flatMap(({ setAside }) => setAside))],
    changed: files.changed,
    ignored: files.ignored,
    changed_tests: files.tests?.paths ?? [],
    test_changes: wasJudged ? undefined : files.tests?.diff || undefined,
    branch: rounds.length > 0 && state.tip !== null ? spec.branch : undefined,
    pull_request: state.pullRequest,
    kept,
    usage,
    cost_usd: cost,
  };
  return { ...report, next: nextSteps(report, state).join("\n") };
}
