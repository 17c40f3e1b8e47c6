// Shell hooks in Claude Code's form, as hooks of the agent.
import { readFile } from "node:fs/promises";
import type { HookContext, Hooks, PlannedCall } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { type JsonObject, type Message, textOf } from "@pi2/ai";
import { UsageError } from "@pi2/ai/text";
import { type Answer, type HookEvent, inputFrom, shownCall, shownResult } from "@pi2/extensions/internal/hooks";
import { showControls } from "@pi2/tools/internal";
import { nameOnce } from "../config/not-used.ts";
import type { SettingsFile } from "../config/places.ts";
import type { Extension, ExtensionHost } from "../runtime/extension.ts";
import { withNotes } from "../runtime/instructions.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type Occasion, runHooks } from "./run-hooks.ts";
import { trustedHooks } from "./sources.ts";

/** How often in a row Stop hooks can send the model back to work. */
const MAX_CONTINUATIONS = 8;

const said = (answers: Answer[], key: "block" | "ask" | "halt" | "context") =>
  answers.flatMap((answer) => answer[key] ?? []);
const quoted = (event: HookEvent, texts: string[]) => texts.map((text) => `[The user's ${event} hook says:]\n${text}`);

export async function shellHooks(host: ExtensionHost, findFiles: () => SettingsFile[]) {
  let { hooks, missing } = await trustedHooks(host, findFiles());
  const warned = new Set<string>();
  const started = new Map<string, string[]>();
  /** By the prompt that it is about, which may wait in a queue. */
  const promptContext = new Map<string, string[]>();
  const has = (...events: HookEvent[]) => hooks.some(({ event }) => events.includes(event));

  function fire(runtime: Runtime, occasion: Occasion): Promise<Answer[]> {
    return runHooks(hooks, occasion, runtime, (message) => {
      if (!warned.has(message)) host.notify(message);
      warned.add(message);
    });
  }

  /** With the session's first prompt, so that nothing waits for it before. */
  async function start(runtime: Runtime, signal: AbortSignal): Promise<void> {
    const { journal, agent } = runtime.conversation;
    if (runtime.checkout || started.has(journal.id)) return;
    const isResumed = agent.state.messages.some(({ role }) => role === "assistant");
    const source = isResumed ? "resume" : started.size > 0 ? "clear" : "startup";
    started.set(journal.id, []);
    const answers = await fire(runtime, { event: "SessionStart", fields: { source }, names: [source], signal });
    started.set(journal.id, quoted("SessionStart", said(answers, "context")));
  }

  async function admit(prompt: string, runtime: Runtime): Promise<void> {
    const { signal } = runtime.lock;
    await start(runtime, signal);
    const answers = await fire(runtime, { event: "UserPromptSubmit", fields: { prompt }, signal });
    const refusals = [...said(answers, "block"), ...said(answers, "halt")];
    if (refusals.length > 0) throw new UsageError(`A hook has refused this prompt: ${refusals.join("\n")}`);
    if (signal.aborted) throw new UsageError("The prompt was not sent, since its hooks were interrupted.");
    const context = quoted("UserPromptSubmit", said(answers, "context"));
    if (context.length > 0) promptContext.set(runtime.setup.redactor.redact(prompt), context);
  }

  function takeContext(runtime: Runtime, messages: readonly Message[]): string[] {
    const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const prompts = unanswered.flatMap(({ role, content }) =>
      role === "user" ? textOf({ content: content.slice(0, 1) }) : [],
    );
    const lists = [started.get(runtime.conversation.journal.id), ...prompts.map((text) => promptContext.get(text))];
    for (const text of prompts) promptContext.delete(text);
    return lists.flatMap((list) => list?.splice(0) ?? []);
  }

  function forAgent(runtime: Runtime): Hooks {
    const notes = new Map<string, string[]>();
    let turn = { isUsers: false, continuations: 0, halts: [] as string[] };

    async function about(event: HookEvent, call: PlannedCall, { signal, agentId }: HookContext, more?: JsonObject) {
      const { names, input } = shownCall(call);
      const fields = { tool_input: input, ...more, ...(agentId && { agent_id: agentId }) };
      const answers = await fire(runtime, { event, fields, names, call, signal });
      turn.halts.push(...said(answers, "halt"));
      return answers;
    }

    return {
      name: "shell hooks",
      async beforeTurn({ generated }, { signal }) {
        turn = { isUsers: !generated, continuations: 0, halts: [] };
        await start(runtime, signal);
      },

      beforeRequest: (_, { conversation }) => ({ say: takeContext(runtime, conversation.messages).join("\n\n") }),

      async beforeToolCall(call, context) {
        const answers = has("PreToolUse") && turn.halts.length === 0 ? await about("PreToolUse", call, context) : [];
        const refusals = [...said(answers, "block"), ...turn.halts];
        if (refusals.length > 0) return { block: `A hook of the user's refused this call: ${refusals.join("\n")}` };
        const updated = answers.findLast((answer) => answer.input)?.input;
        const parameters = context.setup.tools?.find(({ name }) => name === call.name)?.parameters.properties ?? {};
        let { input } = call;
        try {
          if (updated) input = inputFrom(updated, call, Object.keys(parameters));
        } catch (error) {
          return { block: messageOf(error) };
        }
        const [why] = said(answers, "ask");
        const block = why === undefined ? undefined : await refusalBy(runtime, { ...call, input }, why, context.signal);
        if (block) return { block };
        if (answers.some(({ allows }) => allows))
          nameOnce(
            host.setup.places,
            host.notify,
            `a hook's "allow". The mode and the allow rules decide what is asked`,
          );
        notes.set(call.id, quoted("PreToolUse", said(answers, "context")));
        return updated && { input };
      },

      async afterToolResult({ call, output, startedAt }, context) {
        const earlier = notes.get(call.id) ?? [];
        notes.delete(call.id);
        const event = output.isError ? "PostToolUseFailure" : "PostToolUse";
        if (startedAt === undefined || context.signal.aborted || !has(event)) return withNotes(output, earlier);
        const changed = await watchWrites(call);
        const answers = await about(event, call, context, shownResult(shownCall(call), output));
        const content = answers.findLast((answer) => answer.output !== undefined)?.output ?? output.content;
        const feedback = quoted(event, [...said(answers, "block"), ...said(answers, "context")]);
        const result = { ...output, content };
        return withNotes(result, [...earlier, ...feedback, ...(await changed())]) ?? result;
      },

      async afterStep({ reply, results }, { signal }) {
        if (turn.halts.length > 0)
          return { stop: { outcome: "failed", reason: `A hook has stopped the turn: ${turn.halts.join("\n")}` } };
        // A goal has its checks to say when it is done.
        if (results.length > 0 || reply.stopReason === "pause" || !turn.isUsers || !has("Stop")) return undefined;
        const fields = { stop_hook_active: turn.continuations > 0, last_assistant_message: textOf(reply) };
        const answers = await fire(runtime, { event: "Stop", fields, signal });
        const reasons = [...said(answers, "block"), ...said(answers, "context")];
        if (reasons.length === 0 || said(answers, "halt").length > 0) return undefined;
        if (turn.continuations++ >= MAX_CONTINUATIONS) {
          const reason = `A Stop hook has refused ${turn.continuations} times in a row: ${reasons.join("\n")}`;
          return { stop: { outcome: "limit", reason } };
        }
        host.notify(`A Stop hook has sent the model back to work: ${reasons[0]?.split("\n")[0]}`);
        return { say: quoted("Stop", reasons).join("\n\n") };
      },
    };
  }

  return {
    hooks: (runtime) => (hooks.length > 0 ? [forAgent(runtime)] : []),
    missingGuards: () => missing,
    admitPrompt: (text, runtime) => (has("UserPromptSubmit") ? admit(text, runtime) : undefined),
    async reload() {
      ({ hooks, missing } = await trustedHooks(host, findFiles()));
      warned.clear();
    },
  } satisfies Extension;
}

/** Asks about a call on a hook's behalf. Resolves to what the model should hear, unless the answer is yes. */
async function refusalBy({ permissions }: Runtime, { name, input }: PlannedCall, why: string, signal: AbortSignal) {
  const subject = input.command ?? input.path ?? JSON.stringify(input);
  const prompt = `A hook asks whether ${name} may go ahead with: ${subject}\n${why}`.trim();
  const answer = await permissions.ask({ prompt: showControls(prompt), tool: name, input, rules: [] }, signal);
  if (!answer) return `A hook of the user's wants this call approved, and there is nobody to ask. ${why}`.trim();
  if (answer.decision === "yes" || answer.decision === "always") return undefined;
  return `The user refused this ${name} call${answer.decision === "no-reason" ? `: ${answer.reason}` : "."}`;
}

/** A formatter leaves the model's picture of a file out of date. Returns a function that says which files it changed. */
async function watchWrites({ effects }: PlannedCall): Promise<() => Promise<string[]>> {
  const paths = effects.flatMap((effect) => (effect.kind === "write" ? effect.path : []));
  const read = () => Promise.all(paths.map((path) => readFile(path).catch(() => Buffer.of())));
  const before = await read();
  return async () =>
    (await read()).flatMap((now, at) =>
      before[at]?.equals(now) ? [] : `[A hook has changed ${paths[at]}. Read it before you edit it again.]`,
    );
}
