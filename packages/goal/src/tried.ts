// What a goal remembers of its failed rounds, for a fresh start. No I/O.
import { oneLine } from "@pi2/ai/text";
import type { CheckResult, Verification } from "./checks/result.ts";
import { FAILURE_LINE } from "./checks/runners.ts";
import type { GoalState } from "./state.ts";

const MAX_ROUNDS = 5;
const MAX_FAILURE_CHARS = 400;

/** The lines in which a runner shows the values that differ. */
const VALUES = /^\s*[-+E] +\S|\b(expected|actual|got|want|received|left|right)\b.*\w| [!=]==? /i;

function checkResult({ name, holdout, timedOut, passed, failed, excerpt }: CheckResult): string {
  if (holdout) return `The hidden check (${name}) failed.`;
  const telling = excerpt.split("\n").filter((line) => FAILURE_LINE.test(line) || VALUES.test(line));
  const cause = oneLine(telling.map((line) => line.trim()).join(" | ") || excerpt, MAX_FAILURE_CHARS);
  const counts = passed + failed > 1 ? ` (${failed} failed, ${passed} passed)` : "";
  return `\`${oneLine(name)}\` ${timedOut ? "timed out" : "failed"}${counts}${cause ? `: ${cause}` : "."}`;
}

/** The list with the round that is about to be recorded. */
export function triedIn(state: GoalState, account: string, verification: Verification): GoalState["tried"] {
  const { tried = [], rounds, failedTasks } = state;
  const { checks, objections, restored, unchanged } = verification;
  const results = [
    unchanged && "No file differed from the start.",
    restored.length > 0 && "Its changes to protected files were undone.",
    ...failedTasks.map(({ id }) => `The task ${id} was not merged.`).slice(0, MAX_ROUNDS),
    ...objections.map((text) => oneLine(text, MAX_FAILURE_CHARS)),
    ...checks.filter(({ ok }) => !ok).map(checkResult),
  ];
  const result = results.filter(Boolean).join(" ") || "The turn was not finished.";
  return [...tried, { round: rounds.length, account, result }].slice(-MAX_ROUNDS);
}

/** A round that went just as the one before is not spelt out again. */
export function triedText({ tried = [] }: GoalState): string {
  const entries = tried.map(({ round, account, result }, index) => {
    const before = tried[index - 1];
    const did = before?.account === account ? `As in round ${before.round}.` : account;
    const came = before?.result === result ? `as in round ${before.round}.` : result;
    return [`Round ${round}:`, did, `Result: ${came}`].filter(Boolean).join("\n");
  });
  return entries.length > 0 ? `<tried>\n${entries.join("\n\n")}\n</tried>` : "";
}
