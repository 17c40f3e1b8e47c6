import { listed } from "@pi2/ai/text";
import type { CheckResult, Verification } from "./checks/result.ts";
import { objectionText, openObjections } from "./reviewer/reviews.ts";
import type { GoalState } from "./state.ts";
import { triedText } from "./tried.ts";
import { needsOwnTests, quoted, reviewReasons } from "./verdict.ts";

interface PromptOptions {
  /** Nothing if the guard is lifted. */
  lockedFiles?: readonly string[];
  plan?: { tasks: { done: boolean }[]; problems: string[] };
  /** How to write a plan for parallel work; given when the model is to do only that. */
  planFormat?: string;
  /** A reviewer will read the work. */
  isReviewed?: boolean;
  /** For a fresh start: the work so far, if that can be told. */
  fresh?: { diff?: string };
}

export const RESTORE_TOOL = "restore_best_round";
export const BLOCKED_TOOL = "report_blocked";

/** Whether a message is the prompt of a round, or of that one. */
export const isRoundPrompt = (text: string, round?: number) =>
  text.startsWith("Goal: ") && new RegExp(`\\n\\nThis is round ${round ?? "\\d+"} of at most `).test(text);

/** What the model is told at the start of a round. Each stands alone, since a compaction may take those before it. */
export function roundPrompt(
  state: GoalState,
  { lockedFiles, plan, planFormat, isReviewed, fresh }: PromptOptions,
): string {
  const { spec, rounds, advice, monitor, failedTasks, messages = [] } = state;
  const last = rounds.at(-1) as Verification;
  const holdouts =
    spec.holdout.length > 0 ? " Hidden checks must pass too, so solve the problem itself, not the visible cases." : "";
  const questions = last.claim ? reviewReasons(last, state).flatMap(({ question }) => question ?? []) : [];
  const objections = openObjections(state);
  const wantsPlan = questions.length + objections.length === 0 && (!last.unchanged || plan !== undefined);
  const paragraphs = [
    `Goal: ${spec.goal}`,
    ...messages.map((text) => `The user has added: ${text}`),
    `This is round ${rounds.length} of at most ${spec.maxRounds}. Nobody is watching, so ask no questions; if you cannot go on without the user, call ${BLOCKED_TOOL}. When you end your turn, the checks below are run. Your last message goes to the user as the summary of all the work on this goal.${holdouts}`,
    rulesText(state, lockedFiles),
    isReviewed &&
      objections.length === 0 &&
      "A reviewer will then read your diff for stubs, hollow tests and parts left out.",
    advice.includes("resumed") &&
      "The user has resumed the goal, and may have supplied or allowed what was missing. Try again.",
    fresh &&
      `You take over from an agent that got stuck, and have none of its context. This is what it tried last:\n${triedText(state) || "(not recorded)"}`,
    fresh?.diff && `Its changes are still in the files. Keep or undo them as you see fit:\n${fresh.diff}`,
    ...last.checks.map(checkText),
    ...last.objections,
    ...questions,
    objections.length > 0 &&
      `A reviewer has read the goal and your diff, and objects:\n${objections.map((one) => `- ${objectionText(one)}`).join("\n")}\nMend these; the work is then reviewed again. If an objection is wrong, say why in your answer, which the user will read.`,
    last.restored.length > 0 &&
      `Your changes to these files were undone, since they are locked or belong to tests that failed at the start: ${listed(last.restored.map(({ path }) => path))}.`,
    last.setAside.length > 0 &&
      `These new files alter how the tests run, so the checks must also pass without them: ${listed(last.setAside)}.`,
    ...failedTasks.map(({ id, reason }) => `The task ${id} was not merged: ${reason}`),
    advice.includes("regressed") &&
      `The checks did better ${monitor.best?.round ? `after round ${monitor.best.round}` : "at the start"}. Unless that is a step towards the goal, you can get those files back with ${RESTORE_TOOL}.`,
    (wantsPlan || planFormat) && planText(plan, planFormat),
    advice.includes("replan") &&
      "The last rounds brought no progress. Work out why, and write a new plan with a different approach in PLAN.md before you go on.",
    // Last, since a small model acts on the end of a prompt.
    last.unchanged &&
      `No file has changed since the start (PLAN.md and logs do not count), so the goal is not met.${planFormat ? "" : " Only tool calls change files: read the code that is at fault, and then edit it."}`,
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function rulesText(state: GoalState, lockedFiles: PromptOptions["lockedFiles"]): string {
  const { spec, rounds } = state;
  const passedAtStart = rounds[0]?.passed;
  const sentences = [
    passedAtStart && spec.keepGreen && "The checks passed at the start. Do what the goal says, and keep them passing.",
    needsOwnTests(state) &&
      !rounds.at(-1)?.claim &&
      "The checks passed at the start, so they cannot show that the goal is met. Add or extend a test that fails without your change and passes with it.",
    lockedFiles &&
      "You may edit tests, but the originals are run on your code too: change what a test expects only if the goal demands it.",
    lockedFiles && !passedAtStart && "A test that failed at the start is the specification, and must pass as it was.",
    lockedFiles?.length && `These are locked, and changes to them are undone: ${listed(lockedFiles)}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function checkText({ name, holdout, ok, exitCode, timedOut, excerpt }: CheckResult): string {
  if (holdout) return `Hidden check (${name}): ${ok ? "passes" : "fails"}.`;
  if (ok) return `Check \`${name}\` passes.`;
  const how = timedOut
    ? "timed out"
    : exitCode === 0
      ? "exits 0, but does not count as a pass"
      : `fails (exit ${exitCode})`;
  return `Check \`${name}\` ${how}${excerpt ? `:${quoted(excerpt)}` : "."}`;
}

function planText(plan: PromptOptions["plan"], planFormat: string | undefined): string {
  const problems = plan?.problems.length ? `PLAN.md has problems:\n${plan.problems.join("\n")}\n` : "";
  if (planFormat)
    return `${problems}In this turn, only write PLAN.md: other agents will do its open tasks in parallel.\n${planFormat}`;
  if (!plan?.tasks.length)
    return `${problems}For work of many steps, keep a checklist in PLAN.md, a line a task: - [ ] {id} What to do (verify: command)`;
  return `${problems}PLAN.md: ${plan.tasks.filter(({ done }) => done).length} of ${plan.tasks.length} tasks are done. Keep it up to date.`;
}
