import { foldedPaths, oneLine } from "@pi2/ai/text";
import type { GoalOutcome, GoalReport } from "@pi2/sdk";
import { counted } from "./figures.ts";

const HEADLINES: Record<GoalOutcome, string> = {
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

/** What a person needs beside the outcome and the checks, a paragraph each. The diff and the advice are left out. */
export function goalNotes(report: GoalReport): string[] {
  const { outcome, summary, proof, changed, branch } = report;
  const list = (label: string, names: readonly string[]) => names.length > 0 && `${label}: ${listed(names)}`;
  const files = (label: string, some: GoalReport["changed"]) =>
    some.length > 0 && `${label}: ${listed(foldedPaths(some.map(({ path }) => path)), Number.POSITIVE_INFINITY)}`;
  const proofs = {
    checks: `Proof, from failing to passing: ${listed(proof, 8)}`,
    own_tests: `Proof, only by the model's own tests, which failed on the starting source: ${listed(proof, 8)}`,
    keep_green: "No proof was asked for (--keep-green): files changed, and the checks still pass.",
  };
  const unread = report.checks.filter(({ exit_code_only }) => exit_code_only).map(({ name }) => name);
  const notes = [
    ...report.objections,
    report.proved_by && proofs[report.proved_by],
    list("Only the exit code is known, since pi2 can read no test report, of", unread),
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
  ];
  return notes.filter((note): note is string => Boolean(note));
}
