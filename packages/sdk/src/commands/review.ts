import type { Hooks, TurnComplete } from "@pi2/agent-core";
import { checkoutRuntime, closeRuntime, withTotalsOf } from "../runtime/lifecycle.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type ReviewTarget, reviewTarget } from "./review-target.ts";

const STANDARD = `You can only read. Read the diff, then as much of the code around it, and of its callers, as you need.
Report what these changes break or leave unsafe: wrong results, lost data, missed cases, security holes, tests that prove
nothing, and breaches of the project's instructions. Leave out matters of taste, and faults that were there before.
Put the worst first. For each give the file and line, the input or case that goes wrong, and the fix in a sentence.
Say so where you are unsure. If you find nothing, say that, and what you checked.`;

function brief({ what, command, files, at, focus }: ReviewTarget): string {
  return [
    `Review ${what}, which someone else wrote. \`${command}\` shows the changes, in these files:\n${files}`,
    at && `The working folder may differ from them: read a whole file with \`git show ${at}:PATH\`.`,
    STANDARD,
    focus && `The user adds: ${focus}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The reviewer sees nothing of this conversation, which gets only its report. */
export async function review(runtime: Runtime, given = ""): Promise<TurnComplete> {
  const { conversation, bus, lock, toolbox, setup } = runtime;
  const target = await reviewTarget(runtime, given);
  if (target.focus) await Promise.all(runtime.extensions.admitPrompt(target.focus, runtime));
  bus.emit({ type: "notice", message: `Reviewing ${target.what}, in a fresh context.` });

  const reviewer = checkoutRuntime(runtime, setup.places.cwd);
  const onlyReading: Hooks = {
    name: "review",
    async beforeToolCall(call, { signal }) {
      const verdict = await reviewer.toolbox.policy.readOnly.check(call, signal);
      return verdict.allowed ? undefined : { block: `A review only reads. ${verdict.reason}` };
    },
  };
  const complete = await reviewer.conversation.agent
    .run(toolbox.redactor.redact(brief(target)), { signal: lock.signal, hooks: [onlyReading], generated: true })
    .finally(() => closeRuntime(reviewer));
  if (complete.outcome === "done") {
    const text = `[The user had ${target.what} reviewed in a fresh context, and has seen this report.]\n${complete.text}`;
    await conversation.agent.record({
      type: "message",
      message: { role: "user", content: [{ type: "text", text }], injected: true },
    });
  }
  return withTotalsOf(runtime, complete);
}
