// A plugin or a hook that does not load or run guards nothing, so work waits until the user agrees to do without it.
import { untilAborted } from "@pi2/ai";
import type { Runtime } from "./runtime.ts";

/** By a session's options, which its checkouts share: the answer for each problem, unless that was no. */
const answers = new WeakMap<object, Map<string, Promise<boolean>>>();

/** Resolves to why the work cannot go on, unless the user has agreed, once in this session, to do without each. */
export async function unlessWaived({ options }: Runtime, problems: readonly string[], signal: AbortSignal) {
  const known = answers.get(options) ?? new Map<string, Promise<boolean>>();
  answers.set(options, known);
  // An unattended goal must not wait on a question.
  const prompter = options.unattended ? undefined : options.prompter;
  for (const problem of problems) {
    const answer =
      known.get(problem) ?? Promise.resolve(prompter?.confirm?.(`${problem} Go on without it?`, signal) ?? false);
    known.set(problem, answer);
    if (await untilAborted(answer, signal).catch(() => false)) continue;
    known.delete(problem);
    return problem;
  }
  return undefined;
}
