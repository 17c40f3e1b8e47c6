import { randomUUID } from "node:crypto";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { goalSummary } from "@pi2/client";
import type { Session, SessionEvent } from "@pi2/sdk";
import { fenced, textBlock } from "./content.ts";
import type { Updates } from "./updates.ts";

/** Shows an editor the session's transcript, as it would have seen it happen. */
export async function replay(
  events: SessionEvent[],
  { messages, tools }: Session["state"],
  updates: Updates,
  drained: () => Promise<void>,
): Promise<void> {
  const images = imagesOf(events, messages);
  for (const event of events) {
    if (event.type === "tool_start") {
      // The model's input may never have been valid.
      const effects = (async () => tools.find(({ name }) => name === event.name)?.effects?.(event.input))();
      updates.planned.set(event.id, (await effects.catch(() => undefined)) ?? []);
    }
    if (event.type === "goal_end") updates.say(fenced(goalSummary(event.report)));
    else if (event.type === "turn_complete") updates.quote(event.reason);
    else if (event.type !== "message") updates.event(event);
    else if (event.role === "assistant") {
      if (event.text) updates.event({ type: "delta", kind: "text", text: event.text });
      updates.event({ type: "step_start" });
    } else if (event.role === "user" && !event.injected) {
      const messageId = randomUUID();
      for (const content of [...(event.text ? [textBlock(event.text)] : []), ...(images.get(event) ?? [])])
        updates.send({ sessionUpdate: "user_message_chunk", content, messageId });
    }
    await drained();
  }
  updates.abandonCalls();
}

/** Events carry no images, so they come from the messages that the model still has, which are the latest ones. */
function imagesOf(events: SessionEvent[], messages: Session["state"]["messages"]) {
  const prompts = messages.flatMap((message) =>
    message.role === "user" && !message.injected ? [message.content] : [],
  );
  const images = new Map<SessionEvent, ContentBlock[]>();
  for (const event of events.toReversed()) {
    const parts = prompts.at(-1) ?? [];
    const text = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    if (event.type !== "message" || event.role !== "user" || event.text !== text) continue;
    const shown = prompts.pop()?.filter((part) => part.type === "image") ?? [];
    images.set(
      event,
      shown.map(({ mediaType, data }) => ({ type: "image", mimeType: mediaType, data })),
    );
  }
  return images;
}
