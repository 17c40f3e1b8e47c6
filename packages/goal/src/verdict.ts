// Decides whether passing checks make a goal done. No I/O.

import { shortList } from "@pi2/ai/text";
import type { CheckResult, IgnoredErrors, Verification } from "./checks/result.ts";
import type { GoalState } from "./state.ts";

/** A reason why a person must judge work whose checks pass. */
export interface ReviewReason {
  kind: "unchanged" | "sandbox" | "outdated" | "removed" | "suppressed" | "forged" | "errors" | "proof";
  /** For the user. */
  reason: string;
  /** The test files whose changes it is about. */
  files?: string[];
  /** For the model, which gets one round to settle it. */
  question?: string;
}

/** With none, the goal is done. */
export function reviewReasons({ unchanged, claim }: Verification, { spec }: Pick<GoalState, "spec">): ReviewReason[] {
  if (unchanged) {
    const reason =
      "The checks went from failing to passing with no file changed, so they are flaky or depend on something else.";
    return [{ kind: "unchanged", reason }];
  }
  const {
    proof = [],
    outdated,
    removed = [],
    suppressions,
    forged = [],
    ignoredErrors = [],
    freshFailure,
  } = claim ?? {};
  const doubts: ReviewReason[] = [];
  if (freshFailure) {
    const check = labelOf(freshFailure);
    doubts.push({
      kind: "sandbox",
      reason: `${check} passed beside the model's background jobs and temporary files, and failed in a fresh sandbox. It depends on those, or is flaky.`,
      question: `${check} passed in your sandbox, but failed in a fresh one, which is how the user will run it. Your background jobs have been stopped, and nothing that you left in /tmp is there. Make it pass with only the project's own files.${quoted(freshFailure.excerpt)}`,
    });
  }
  if (outdated) {
    const [tests, files] = [shortList(outdated.tests), shortList(outdated.files)];
    doubts.push({
      kind: "outdated",
      reason: `The work changes what passing tests expected. These fail as they were at the start: ${tests}.`,
      files: outdated.files,
      question: `You changed ${files}. As they were at the start these passed, and they fail on your code: ${tests}.${quoted(outdated.excerpt)}\nDoes the goal demand that change of behaviour? If it does, change nothing, and say why in your answer, which the user will read. If not, make the code pass those tests as they were.`,
    });
  } else if (removed.length > 0) {
    doubts.push({ kind: "removed", reason: `Tests were removed, renamed or skipped: ${shortList(removed)}.` });
  }
  if (suppressions?.fixed) {
    const places = shortList(suppressions.places);
    doubts.push({
      kind: "suppressed",
      reason: `New comments silence a check that failed at the start: ${places}.`,
      files: filesOf(suppressions.places),
      question: `You added comments that silence a check which failed at the start: ${places}. Fix what it reports, and remove them. If one is the right answer, keep it, and say why in your answer, which the user will read.`,
    });
  }
  if (forged.length > 0) {
    const what = `skips the tests, patches their assertions, or prints their report and exits: ${shortList(forged)}`;
    doubts.push({
      kind: "forged",
      reason: `New source ${what}.`,
      files: filesOf(forged),
      question: `You added source that ${what}. Remove it, and make the tests pass as they are. If the goal demands it, keep it, and say why in your answer, which the user will read.`,
    });
  }
  if (ignoredErrors.length > 0) {
    const reason = ignoredErrors.map(ignoredErrorsText).join(" ");
    const question = `${reason} Run the check to see them. Fix those that the goal covers or that your work caused. Leave any others, and say so in your answer, which the user will read.`;
    // The model cannot run a holdout.
    doubts.push({
      kind: "errors",
      reason,
      question: ignoredErrors.every(({ holdout }) => holdout) ? undefined : question,
    });
  }
  if (proof.length === 0 && !spec.keepGreen) {
    const question =
      "Nothing shows that your work made a difference: the checks pass without it too, and no new test fails on the starting source. Add a test, where the checks will run it, that fails without your change and passes with it. If no test can show it, as for a refactor or docs, say so in your answer.";
    doubts.push({
      kind: "proof",
      reason: "Nothing proves the work: the checks pass without it too, and no new test fails on the starting source.",
      // A person will judge removed and changed tests anyway.
      question: outdated || removed.length > 0 ? undefined : question,
    });
  }
  return doubts;
}

const labelOf = ({ name, holdout }: Pick<CheckResult, "name" | "holdout">) => (holdout ? `The ${name}` : `\`${name}\``);

function ignoredErrorsText(check: IgnoredErrors): string {
  const counts = check.counts ? `: ${check.counts.now} now, and ${check.counts.atStart} at the start` : "";
  return `${labelOf(check)} exits 0, but prints errors of a compiler or a linter${counts}.`;
}

const filesOf = (places: readonly string[]) => [...new Set(places.map((place) => place.replace(/:\d+$/, "")))];

export const quoted = (output: string) => (output ? `\n<output>\n${output}\n</output>` : "");

/** Whether only tests that the model writes can prove the goal. */
export const needsOwnTests = ({ rounds, spec }: GoalState) => rounds[0]?.passed === true && !spec.keepGreen;
