// dsv4-b starts as DeepSeek's own Minimal harness does, with one sentence and two tools, and gets the rest later.
import type { AgentSetup, Entry, Hooks } from "@pi2/agent-core";
import type { Choices } from "../config/settings.ts";

export const MINIMAL_PROMPT = "You are a helpful software engineer assistant.";
const NAMESPACE = "pi2.promotion";

export function isPromoted(entries: readonly Entry[]): boolean {
  return entries.some((entry) => entry.type === "custom" && entry.namespace === NAMESPACE);
}

interface Promotion {
  /** Whether the session is still in its minimal start. */
  pending(): boolean;
  trigger(): Choices["promote"];
  /** The prompt and tools as they are to be now. */
  promptAndTools(): Partial<AgentSetup>;
}

/** Looks at the conversation, not at the step that just ran, so that a kill between the two changes nothing. */
export function promotion({ pending, trigger, promptAndTools }: Promotion): Hooks {
  return {
    name: "promotion",
    async beforeRequest(_, context) {
      if (!pending()) return;
      const due = context.conversation.messages.some(
        (message) =>
          message.role === "tool" ||
          (trigger() === "either" && message.role === "assistant" && message.content.length > 0),
      );
      if (!due) return;
      await context.record({ type: "custom", namespace: NAMESPACE, version: 1, data: true });
      context.configure(promptAndTools());
      context.emit({ type: "notice", message: "dsv4-b now has all the tools and the project's instructions." });
    },
  };
}
