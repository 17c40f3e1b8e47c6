import { quote, totalTokens } from "@pi2/agent-core/internal";
import type { GoalReport } from "./report.ts";
import { lastReview } from "./reviewer/reviews.ts";
import type { GoalState } from "./state.ts";
import { reviewReasons } from "./verdict.ts";

const MAX_FLAGS = 5;

/** What to try, the likeliest cause first. */
export function nextSteps(report: GoalReport, state: GoalState): string[] {
  const { outcome, id } = report;
  const { rounds, spec } = state;
  if (outcome === "done") return [];
  if (rounds.length === 0) return ["It had no baseline yet, so start it again with --goal."];
  const moreRounds = rounds.length > spec.maxRounds ? ` --max-turns ${spec.maxRounds * 2}` : "";
  const resume = `pi2 resume ${id}${moreRounds}`;
  const outOfTokens = totalTokens(state.usage) >= (spec.maxTokensTotal ?? Number.POSITIVE_INFINITY);
  const last = {
    review: `If the work is right: pi2 accept ${id}`,
    blocked: `When it has what it needs: ${resume}`,
    failed: `Put that right, then: ${resume}`,
    stuck: `Narrow the goal, add hints to AGENTS.md, or go on with a stronger model: ${resume} -m MODEL`,
    limit: `To go on: ${resume}`,
    budget: `To go on: ${resume} ${outOfTokens ? "--max-tokens-total N" : "--budget USD"}, with a higher total`,
    aborted: `To go on: ${resume}`,
  }[outcome];
  const remedies = [...new Set(state.refused.flatMap(({ remedy }) => remedy ?? []))].slice(-MAX_FLAGS);
  const steps = [
    remedies.length > 0 && `Some calls were refused. To allow them, add: ${remedies.join(" ")}`,
    ...(outcome === "review" ? waysToAgree(report, state) : []),
    outcome === "review" && afterReviewer(state, resume),
    ...(["blocked", "stuck", "limit"].includes(outcome) ? likelyCauses(report, state) : []),
    outcome === "blocked" && !state.remote && `If it needs an answer: pi2 send ${id} TEXT`,
    last,
  ];
  return steps.filter((step) => step !== false);
}

function afterReviewer(state: GoalState, resume: string): string | false {
  const verdict = lastReview(state)?.verdict;
  if (verdict === "objected") return `To have the model try again: ${resume}`;
  const more = "with --reviewer MODEL or a higher budget if it needs one";
  return verdict === "none" && `To ask the reviewer again: pi2 resume ${state.id}, ${more}`;
}

function waysToAgree({ changed_tests }: GoalReport, state: GoalState): string[] {
  const last = state.rounds.at(-1);
  return (last ? reviewReasons(last, state) : []).flatMap(({ kind, files = changed_tests }) => {
    if (kind === "proof")
      return "For a refactor, an upgrade, speed, docs or added tests, --keep-green asks for no proof.";
    if (kind === "errors") return "If the project means to ignore those errors, give a check that runs only its tests.";
    if (kind === "outdated" || kind === "removed" || kind === "suppressed" || kind === "forged")
      return `To agree to such changes in advance: ${unprotecting(files)}`;
    return [];
  });
}

function likelyCauses({ restored, outcome }: GoalReport, { rounds }: GoalState): string[] {
  const last = rounds.at(-1);
  // A name in brackets stands for a file of a holdout.
  const putBack = [...new Set(restored.map(({ path }) => path))].filter((path) => !path.startsWith("("));
  const causes = [
    last?.checks.some(({ timedOut }) => timedOut) &&
      "A check ran out of time. If it is only slow, raise --check-timeout.",
    putBack.length > 0 &&
      `The model's changes to protected files were undone. If the goal needs them, add: ${unprotecting(putBack)}`,
    last?.unchanged &&
      outcome !== "blocked" &&
      "No file has changed. The goal may be met already, or be unclear: see what the model said.",
  ];
  return causes.filter((cause) => typeof cause === "string");
}

const unprotecting = (paths: readonly string[]) =>
  paths.length > MAX_FLAGS || paths.length === 0
    ? "--allow-test-changes"
    : paths.map((path) => `--unprotect ${quote(path)}`).join(" ");
