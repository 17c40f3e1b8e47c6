import type { Message } from "@pi2/ai";
import type { Hooks } from "../hooks.ts";

const HOLDS = {
  images: (message: Message) => message.content.some((part) => part.type === "image"),
  thinking: (message: Message) => message.content.some((part) => part.type === "thinking" || "replay" in part),
};

/** An image or a signature that the service refuses would otherwise fail every later request as well. */
export const rejectedContent: Hooks = {
  name: "rejected content",
  async onRequestError({ error: { rejected } }, context) {
    if (!rejected || !context.conversation.messages.some(HOLDS[rejected])) return;
    await context.record({ type: "omit", what: rejected });
    context.emit({
      type: "notice",
      message: `The service refused the ${rejected} in this conversation; going on without.`,
    });
    return { action: "retry" };
  },
};
