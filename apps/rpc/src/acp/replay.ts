import { randomUUID } from "node:crypto";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Session } from "@pi2/sdk";
import { textBlock } from "./content.ts";
import type { Updates } from "./updates.ts";

/** Shows an editor the conversation so far, as it would have seen it happen. */
export async function replay(
  { messages, tools }: Session["state"],
  updates: Updates,
  drained: () => Promise<void>,
): Promise<void> {
  for (const message of messages) {
    if (message.role === "user" && !message.injected) {
      const messageId = randomUUID();
      for (const part of message.content) {
        const content: ContentBlock =
          part.type === "text" ? textBlock(part.text) : { type: "image", mimeType: part.mediaType, data: part.data };
        updates.send({ sessionUpdate: "user_message_chunk", content, messageId });
      }
    } else if (message.role === "tool") {
      const content = message.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
      updates.event({
        type: "tool_end",
        id: message.callId,
        name: message.name,
        is_error: message.isError,
        ms: 0,
        content,
      });
    } else if (message.role === "assistant") {
      updates.event({ type: "step_start" });
      for (const part of message.content) {
        if (part.type !== "tool_call") {
          if (part.text) updates.event({ type: "delta", kind: part.type, text: part.text });
          continue;
        }
        const { id, name, input } = part;
        // The model's input may never have been valid.
        const effects = (async () => tools.find((tool) => tool.name === name)?.effects?.(input))();
        updates.planned.set(id, (await effects.catch(() => undefined)) ?? []);
        updates.event({ type: "tool_start", id, name, input });
      }
    }
    await drained();
  }
  updates.abandonCalls();
}
