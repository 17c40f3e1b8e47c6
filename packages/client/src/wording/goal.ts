import { dollars, foldedPaths, oneLine } from "@pi2/ai/text";
import type { GoalOutcome, GoalReport, GoalStatus } from "@pi2/sdk";
import { attemptLine, triesLines } from "./attempts.ts";
import { counted, goalFooter } from "./figures.ts";

type Counts = Pick<GoalStatus["checks"][number], "ok" | "passed" | "failed">;

const TREND_LENGTH = 10;
const MAX_WORKERS_SHOWN = 8;
const MAX_DIFF_LINES = 200;

export const HEADLINES: Record<GoalOutcome, string> = {
  done: "Done",
  review: "Needs review",
  blocked: "Blocked",
  failed: "Failed",
  stuck: "Stuck",
  limit: "Stopped",
  budget: "Stopped",
  aborted: "Stopped",
};

export const goalHeadline = ({ outcome, rounds }: GoalReport) =>
  `${HEADLINES[outcome]} after ${counted(rounds, "round")}`;

function listed(names: readonly string[], most = 20): string {
  const shown = names.slice(0, most).map((name) => oneLine(name));
  return shown.join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

export function proofText({ proof, proved_by }: Pick<GoalReport, "proof" | "proved_by">): string | undefined {
  const proofs = {
    checks: `Proof, from failing to passing: ${listed(proof, 8)}`,
    own_tests: `Proof, only by the model's own tests, which failed on the starting source: ${listed(proof, 8)}`,
    keep_green: "No proof was asked for (--keep-green): files changed, and the checks still pass.",
  };
  return proved_by ? proofs[proved_by] : undefined;
}

function earlierObjections({ reviews = [], objections: standing }: GoalReport): string[] {
  return reviews.flatMap(({ round, objections }) =>
    objections
      .filter(({ problem }) => !standing.some((text) => text.endsWith(problem)))
      .map(({ path, line, problem }) => `Reviewer, on round ${round}: ${oneLine(path, 200)}:${line}: ${problem}`),
  );
}

/** What a person needs beside the outcome and the checks, a paragraph each. The diff and the advice are left out. */
export function goalNotes(report: GoalReport): string[] {
  const { outcome, summary, changed, branch, pull_request } = report;
  const list = (label: string, names: readonly string[]) => names.length > 0 && `${label}: ${listed(names)}`;
  const files = (label: string, some: GoalReport["changed"]) =>
    some.length > 0 && `${label}: ${listed(foldedPaths(some.map(({ path }) => path)), Number.POSITIVE_INFINITY)}`;
  const unread = report.checks.filter(({ exit_code_only }) => exit_code_only).map(({ name }) => name);
  const notes = [
    ...report.objections,
    ...earlierObjections(report),
    proofText(report),
    ...(report.attempts ?? []).map((attempt) => attemptLine(attempt)),
    ...triesLines(report.checks),
    list("Judged by exit code alone, with no test report that pi2 can read", unread),
    ["review", "blocked", "stuck"].includes(outcome) && summary && `The model says: ${summary}`,
    ...report.refused.map(({ reason }) => `Refused: ${reason}`),
    ...report.restored.map(
      ({ path, round, saved_as }) =>
        `Put back in round ${round}: ${path}${saved_as ? ` (the other version is in ${saved_as})` : ""}`,
    ),
    list("New files that alter how tests run", report.set_aside),
    files(
      "Changed",
      changed.filter(({ change }) => change !== "deleted"),
    ),
    files(
      "Deleted",
      changed.filter(({ change }) => change === "deleted"),
    ),
    list("Files of existing tests that were changed", report.changed_tests),
    branch && `What was committed is on the branch ${branch}.`,
    branch && list("Git ignores these, or they are secret, so the branch lacks them", foldedPaths(report.ignored)),
    list("Work that was not merged is on", report.kept),
    pull_request && `Pull request: ${pull_request}`,
  ];
  return notes.filter((note): note is string => Boolean(note));
}

/** The lines that a terminal pins while a goal runs. */
export function goalProgress({
  round,
  max_turns,
  checks,
  trend,
  plan,
  workers,
  attempts = [],
  cost_usd,
  budget,
}: GoalStatus): string[] {
  const heading = [
    round === 0 ? "baseline" : `round ${round}/${max_turns}`,
    trend.length > 1 && trend.some(Boolean) && `failures ${trendText(trend)}`,
    plan && `plan ${plan.done}/${plan.total}`,
    `${dollars(cost_usd)}${budget === null ? "" : ` of $${budget}`}`,
  ];
  const busy = workers.filter(({ state }) => state === "running" || state === "verified").slice(0, MAX_WORKERS_SHOWN);
  return [
    `── ${heading.filter(Boolean).join(" · ")} ──`,
    ...checks.map((check) => checkLine(check.name, check)),
    ...attempts.slice(0, MAX_WORKERS_SHOWN).map((attempt) => `» ${attemptLine({ ...attempt, reason: "" }, true)}`),
    ...busy.map(
      ({ id, text, state, round }) => `» ${id}: ${oneLine(text, 50)} (${state}${round ? `, round ${round}` : ""})`,
    ),
  ];
}

/** The whole report, as plain text. */
export function goalSummary(report: GoalReport): string {
  const { id, outcome, reason, checks, changed, branch, test_changes = "", next } = report;
  const diff = test_changes.trimEnd().split("\n");
  const hidden = diff.length - MAX_DIFF_LINES;
  const lines = [
    `\n${goalHeadline(report)}. ${reason}`,
    ...checks.flatMap(({ name, history }) => {
      const last = history.at(-1);
      const failures = history.map(({ ok, failed }) => (ok ? 0 : Math.max(1, failed)));
      const trend = failures.some(Boolean) ? `  (failures ${trendText(failures)})` : "";
      return last ? `  ${checkLine(name, last)}${trend}` : [];
    }),
    ...goalNotes(report),
    ...(outcome === "done" || outcome === "review" ? diff.slice(0, MAX_DIFF_LINES) : []),
    (outcome === "done" || outcome === "review") && hidden > 0 && `[${hidden} more lines; --report has them all]`,
    changed.length > 0 && `To see it all: pi2 show ${id}${branch ? "" : `. To take it all back: pi2 discard ${id}`}`,
    goalFooter(report),
    next,
  ];
  return lines.filter(Boolean).join("\n");
}

export const checkCounts = ({ passed, failed }: Counts) =>
  [passed > 0 && `${passed} passed`, failed > 0 && `${failed} failed`].filter(Boolean).join(", ");

export function checkLine(name: string, check: Counts): string {
  const counts = checkCounts(check);
  return `${check.ok ? "✓" : "✗"} ${oneLine(name, 60)}${counts && `: ${counts}`}`;
}

export function trendText(failures: number[]): string {
  return `${failures.length > TREND_LENGTH ? "… " : ""}${failures.slice(-TREND_LENGTH).join(" → ")}`;
}
