import type { Message } from "@pi2/ai";
import type { Hooks } from "../hooks.ts";

const NO_IMAGE = { type: "text", text: "[An image is left out here: the model's service refused it.]" } as const;

/** Each gives a message without that content, or the same message if it has none. */
const WITHOUT = {
  images(message: Message): Message {
    if (message.role === "assistant" || message.content.every((part) => part.type === "text")) return message;
    return { ...message, content: message.content.map((part) => (part.type === "image" ? NO_IMAGE : part)) };
  },
  thinking(message: Message): Message {
    if (message.role !== "assistant" || !message.content.some((part) => part.type === "thinking" || part.replay))
      return message;
    const kept = message.content.filter((part) => part.type !== "thinking");
    return { ...message, content: kept.map(({ replay: _, ...part }) => part) };
  },
};

/** An image or a signature that the service refuses would otherwise fail every later request as well. */
export const rejectedContent: Hooks = {
  name: "rejected content",
  async onRequestError({ error: { rejected } }, context) {
    if (!rejected) return;
    const { messages: before, turns } = context.conversation;
    const messages = before.map(WITHOUT[rejected]);
    if (messages.every((message, index) => message === before[index])) return;
    await context.record({ type: "compaction", method: "omitted", messages, turns });
    context.emit({
      type: "notice",
      message: `The service refused the ${rejected} in this conversation; going on without.`,
    });
    return { action: "retry" };
  },
};
