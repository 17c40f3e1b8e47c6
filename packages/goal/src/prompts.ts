import type { CheckResult, Verification } from "./checks/result.ts";
import { listed } from "./listed.ts";
import type { GoalState } from "./state.ts";

interface Briefing {
  protectedFiles: readonly string[];
  plan?: { tasks: { done: boolean }[]; problems: string[] };
  /** How to write a plan for parallel work; given when the model is to do only that. */
  planFormat?: string;
}

export const RESTORE_TOOL = "restore_best_round";

/** What the model is told at the start of a round. Each stands alone, since a compaction may take those before it. */
export function roundPrompt(state: GoalState, { protectedFiles, plan, planFormat }: Briefing): string {
  const { spec, rounds, advice, monitor, failedTasks } = state;
  const last = rounds.at(-1) as Verification;
  const holdouts =
    spec.holdout.length > 0 ? " Hidden checks must pass too, so solve the problem itself, not the visible cases." : "";
  const paragraphs = [
    `Goal: ${spec.goal}`,
    `This is round ${rounds.length} of at most ${spec.maxRounds}. Nobody is watching, so ask no questions. When you end your turn, the checks below are run, and only they decide whether the goal is met.${holdouts}`,
    protectedFiles.length > 0 &&
      `These are protected, and changes to them are undone: ${listed(protectedFiles)}. New tests in new files are welcome.`,
    rounds.length === 1 &&
      last.passed &&
      "The checks already pass, so they cannot tell you when you are done. Do what the goal says, and keep them passing.",
    ...last.checks.map(checkText),
    ...last.objections,
    last.restored.length > 0 &&
      `You changed protected files, and they were put back before the checks: ${listed(last.restored.map(({ path }) => path))}.`,
    last.setAside.length > 0 &&
      `These new files alter how the tests run, so the checks must also pass without them: ${listed(last.setAside)}.`,
    ...failedTasks.map(({ id, reason }) => `The task ${id} was not merged: ${reason}`),
    advice.includes("regressed") &&
      `This is worse than ${monitor.best?.round ? `after round ${monitor.best.round}` : "at the start"}, the best so far. To get those files back, call ${RESTORE_TOOL}.`,
    planText(plan, planFormat),
    advice.includes("replan") &&
      "The last rounds brought no progress. Work out why, and write a new plan with a different approach in PLAN.md before you go on.",
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function checkText({ name, holdout, ok, exitCode, timedOut, excerpt }: CheckResult): string {
  if (holdout) return `Hidden check (${name}): ${ok ? "passes" : "fails"}.`;
  if (ok) return `Check \`${name}\` passes.`;
  const how = timedOut
    ? "timed out"
    : exitCode === 0
      ? "exits 0, but does not count as a pass"
      : `fails (exit ${exitCode})`;
  return `Check \`${name}\` ${how}${excerpt ? `:\n<output>\n${excerpt}\n</output>` : "."}`;
}

function planText(plan: Briefing["plan"], planFormat: string | undefined): string {
  const problems = plan?.problems.length ? `PLAN.md has problems:\n${plan.problems.join("\n")}\n` : "";
  if (planFormat)
    return `${problems}In this turn, only write PLAN.md: other agents will do its open tasks in parallel.\n${planFormat}`;
  if (!plan?.tasks.length)
    return `${problems}For work of many steps, keep a checklist in PLAN.md, a line a task: - [ ] {id} What to do (verify: command)`;
  return `${problems}PLAN.md: ${plan.tasks.filter(({ done }) => done).length} of ${plan.tasks.length} tasks are done. Keep it up to date.`;
}
