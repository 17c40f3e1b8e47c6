import { linesByPath, oneLine } from "@pi2/ai/text";
import type { Acceptance, Discard, ReviewFile, RunReview } from "@pi2/sdk/manage";
import { attemptLine, triesLines } from "./attempts.ts";
import { counted, footer } from "./figures.ts";
import { checkLine, HEADLINES, proofText } from "./goal.ts";
import { failureLines, fileLines } from "./undo.ts";

const STATES: Record<RunReview["state"], string> = {
  ...HEADLINES,
  running: "Running",
  waiting: "Waiting for an answer",
  interrupted: "Interrupted",
  discarded: "Discarded",
};

const NOT_SHOWN = {
  secret: "a secret file, not shown",
  too_large: "too large to show whole",
  no_copy: "no diff is kept",
};

/** Such as `Needs review after 2 rounds`. */
export function reviewHeadline({ state, rounds }: RunReview): string {
  if (rounds === null || state === "discarded") return STATES[state];
  return state === "running" ? `Running, in round ${rounds + 1}` : `${STATES[state]} after ${counted(rounds, "round")}`;
}

/** Such as `+3 -1`, or why there is no diff. */
export const fileNote = ({ added, removed, not_shown }: ReviewFile) =>
  not_shown ? NOT_SHOWN[not_shown] : `+${added} -${removed}`;

/** The account without the diff, as the headed lists of paragraphs that are not empty. */
export function reviewSections(review: RunReview): { heading: string; items: string[] }[] {
  const { request, messages, reason, checks, changed_tests, summary, warnings, refused, branch, kept } = review;
  const { merged_into, pull_request, state } = review;
  const sections: Record<string, (string | false | null | undefined)[]> = {
    Asked: [request, ...messages.map((text) => `Then: ${text}`)],
    Outcome: [
      `${reviewHeadline(review)}. ${reason}`,
      ...checks.map((check) => checkLine(check.name, check)),
      proofText(review),
      ...triesLines(checks),
      state !== "discarded" &&
        branch &&
        (merged_into ? `Merged from ${branch} into ${merged_into}.` : `On the branch ${branch}.`),
      state !== "discarded" && kept.length > 0 && `Work that was not merged is on: ${kept.join(", ")}`,
      pull_request && `Pull request: ${pull_request}`,
    ],
    Attempts: (review.attempts ?? []).map((attempt) => attemptLine(attempt, state === "running")),
    "Existing tests that were changed": changed_tests.map((path) => oneLine(path, 300)),
    "The model says": [summary],
    Warnings: warnings,
    Refused: refused.map(({ reason, remedy }) => (remedy ? `${reason} To allow it: ${remedy}` : reason)),
  };
  return Object.entries(sections).flatMap(([heading, all]) => {
    const items = all.flatMap((item) => (item || "").trim() || []);
    return items.length > 0 ? { heading, items } : [];
  });
}

/** So that nothing which a model wrote can pass for a heading. */
const indented = (text: string) => text.replace(/^(?=.)/gm, "  ");

/** The whole account as plain text, which still needs its escape sequences removed. */
export function reviewText(review: RunReview): string {
  const { id, kind, files, actions, next } = review;
  const commands = {
    accept: `To accept it: pi2 accept ${id}`,
    merge: `To merge it, if the checks pass on the result: pi2 accept ${id} --merge`,
    resume: `To go on with it: pi2 resume ${id}`,
    discard: `To throw it away: pi2 discard ${id}`,
  };
  const offered = actions.filter((action) => action === "merge" || !next.includes(`pi2 ${action} ${id}`));
  const names = files.map((file) => `${file.change.padEnd(7)} ${oneLine(file.path, 300)}  ${fileNote(file)}`);
  const section = (heading: string, items: string[]) => items.length > 0 && `${heading}\n${indented(items.join("\n"))}`;
  const parts = [
    `${kind === "goal" ? "Goal" : "Run"} ${id}`,
    ...reviewSections(review).map(({ heading, items }) => section(heading, items)),
    section("Files", names.length > 0 ? names : ["No file has changed."]),
    files
      .map(({ patch }) => patch)
      .join("")
      .trimEnd(),
    section("Cost", [footer(review)]),
    section("Next", [next, ...offered.map((action) => commands[action])].filter(Boolean)),
  ];
  return parts.filter(Boolean).join("\n\n");
}

export const isMerged = ({ merge }: Acceptance) => merge?.result === "merged" || merge?.result === "already_merged";

export function acceptanceText(acceptance: Acceptance): string {
  const { id, goal, branch, pull_request, merge } = acceptance;
  const checks = (merge?.checks ?? []).flatMap((check) => [
    `  ${checkLine(check.name, check)}`,
    check.excerpt && indented(indented(check.excerpt)),
  ]);
  const lines =
    merge && !isMerged(acceptance)
      ? ["Not merged. Your files and branches are as they were.", ...checks, merge.message]
      : [
          `Done: ${oneLine(goal)}`,
          ...checks,
          merge?.message,
          !merge && branch && `Its work is on the branch ${branch}. To merge it: pi2 accept ${id} --merge`,
          pull_request && `Nothing was pushed. If its pull request is a draft: gh pr ready ${pull_request}`,
        ];
  return lines.filter(Boolean).join("\n");
}

/** Paths are written from `cwd`, or else in full. */
export function discardText(
  { id, discarded, branches, files, left_alone, failed, kept, notices }: Discard,
  cwd?: string,
): string {
  const lines = [
    discarded ? `Discarded ${id}.` : `Discarded ${id} only in part. Mend the cause, then discard it again.`,
    ...fileLines(files, "undo", cwd, false),
    ...linesByPath(left_alone, cwd, ({ reason }) => ["left alone", `: ${reason}`]),
    ...failureLines(failed, cwd),
    ...branches.map(({ name, commit, later_commits }) => {
      const later = later_commits > 0 ? `, with ${counted(later_commits, "commit")} that the goal did not make` : "";
      const word = /^[\w./-]+$/.test(name) ? name : `'${name.replaceAll("'", `'\\''`)}'`;
      return `Deleted the branch ${name}${later}. To get it back: git branch ${word} ${commit.slice(0, 12)}`;
    }),
    ...notices,
    kept.removed && `To get back what it removed or replaced: pi2 recover ${kept.removed}`,
    kept.earlier && `For copies from before the run: pi2 recover ${kept.earlier} -o FOLDER`,
    kept.during && `For what you wrote during the run: pi2 recover ${kept.during} -o FOLDER`,
  ];
  return lines.filter(Boolean).join("\n");
}
