import { isDeepStrictEqual } from "node:util";
import type { Advice, HookContext, Hooks, Recovery } from "@pi2/agent-core";
import type { JsonObject, Message } from "@pi2/ai";
import type { HookName, PluginContext } from "./api.ts";
import type { Runner } from "./runner.ts";
import { ANSWERS, requireExactly, requireShape } from "./shapes.ts";

export interface PluginHook<Session> {
  name: HookName;
  handler(subject: unknown, context: HookContext & PluginContext<Session>): unknown;
}

/** One handler of a plugin as a hook of the core, for an agent that works in `cwd`. */
export function asHooks<Session>({ name, handler }: PluginHook<Session>, runner: Runner<Session>, cwd: string): Hooks {
  async function ask<Answer>(subject: unknown, turn: HookContext): Promise<Answer | undefined> {
    const { signal, agentId, conversation, setup, denied, configure, record, emit } = turn;
    const context = { agentId, conversation, setup, denied, configure, record, emit, ...runner.context(cwd, signal) };
    const answer = await runner.interruptibly(signal, () => handler(subject, context));
    const shape = ANSWERS[name];
    if (!shape || answer === undefined || answer === null) return undefined;
    // A result is usually the one that it was given, with whatever else its tool put there.
    if (name === "afterToolResult") requireShape("Its answer", answer, shape);
    else requireExactly("Its answer", answer, shape);
    return answer as Answer;
  }

  const passOver = (turn: HookContext) => (error: unknown) => {
    if (!turn.signal.aborted) runner.complain(`in ${name}`, error);
    return undefined;
  };

  const special: Hooks = {
    async beforeToolCall(call, turn) {
      try {
        const { block, input } = (await ask<{ block?: string; input?: JsonObject }>(call, turn)) ?? {};
        return block ? { block } : input && { input };
      } catch (error) {
        passOver(turn)(error);
        return { block: `This call was not run. ${runner.describe(`in ${name}`, error)}` };
      }
    },

    async beforeRequest({ attempt }, turn) {
      let copy: Message[] | undefined;
      const request = {
        attempt,
        // Copied on demand, so that a step does not cost more as the history grows.
        get messages() {
          copy ??= structuredClone(turn.conversation.messages);
          return copy;
        },
      };
      const answer = await ask<Advice & { messages?: Message[] }>(request, turn).catch(passOver(turn));
      const { messages, ...advice } = answer ?? {};
      // The same messages again would start an epoch, and lose the prompt cache, for nothing.
      if (messages && !isDeepStrictEqual(messages, turn.conversation.messages)) {
        const { turns } = turn.conversation;
        await turn.record({ type: "compaction", method: "trimmed", messages: structuredClone(messages), turns });
      }
      return advice;
    },

    onRequestError: (failure, turn) =>
      ask<Recovery>({ ...failure, recovery: { ...failure.recovery } }, turn).catch(passOver(turn)),
  };

  // A copy, so that the only way to change anything is to answer with it.
  const usual = (subject: unknown, turn: HookContext) => ask(structuredClone(subject), turn).catch(passOver(turn));
  return { name: `${name} of ${runner.name}`, [name]: special[name] ?? usual };
}
