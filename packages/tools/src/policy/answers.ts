import type { PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { showControls } from "../text/control-pictures.ts";
import { textSource, whole } from "../text/wildcards.ts";
import { parseRule } from "./rule.ts";

const ALWAYS_OFFERED = ["yes", "no", "always", "no-reason"];
/** A program that answers might repeat an invalid answer for ever. */
const MAX_TRIES = 3;

/** Throws an error that says what is wrong, unless `question` can be answered so. */
export function checkAnswer(question: PermissionQuestion, answer: PermissionAnswer): void {
  const offered = [...ALWAYS_OFFERED, ...(question.options ?? []).map(({ decision }) => decision)];
  if (!offered.includes(answer.decision))
    throw new Error(`This question does not offer "${answer.decision}". Answer one of: ${offered.join(", ")}.`);
  if (answer.decision !== "always" || !answer.rules) return;
  const shown = question.rules ?? [];
  if (JSON.stringify(answer.rules) === JSON.stringify(shown)) return;
  if (shown.length === 0 || question.fixed_rules) throw new Error("This question has no rules that can be edited.");
  if (answer.rules.length === 0) throw new Error('Give at least one rule, or answer "yes" to remember none.');
  for (const text of answer.rules) {
    const { kind, pattern } = parseRule(text);
    // A bare `pytest` is a well-formed rule for a tool of that name, and would admit nothing.
    if (kind === "tool" && !whole(textSource(pattern)).test(question.tool))
      throw new Error(showControls(`The rule "${text}" is not for this tool. For a command, write bash(${text} *).`));
  }
}

/** Asks again, with the error, after an answer that cannot be used. Resolves to nothing if nobody is there. */
export async function askUntilValid(
  prompter: Required<Pick<Prompter, "permission">>,
  question: PermissionQuestion,
  signal: AbortSignal,
): Promise<PermissionAnswer | undefined> {
  let { prompt } = question;
  for (let tries = 1; ; tries++) {
    const answer = await prompter.permission({ ...question, prompt }, signal);
    try {
      if (answer) checkAnswer(question, answer);
      return answer;
    } catch (error) {
      const reason = `the answer could not be used. ${messageOf(error)}`;
      if (tries === MAX_TRIES || signal.aborted) return { decision: "no-reason", reason };
      prompt = `${question.prompt}\n${messageOf(error)}`;
    }
  }
}
