import { opensTurn } from "@pi2/agent-core/internal";
import { callsOf, type Message, textOf } from "@pi2/ai";
import type { SessionEvent } from "./events.ts";

/** The last turns of a conversation as the events that a front end would have heard, and how many came before. */
export function replay(messages: readonly Message[], last = Number.POSITIVE_INFINITY) {
  const openings = messages.flatMap((message, index) => (opensTurn(message) ? index : []));
  const omitted = Math.max(0, openings.length - last);
  return { events: messages.slice(omitted && (openings[omitted] ?? messages.length)).flatMap(eventsOf), omitted };
}

function eventsOf(message: Message): SessionEvent[] {
  const text = textOf(message);
  if (message.role === "user")
    return [
      { type: "message", role: "user", text, tool_uses: [], injected: message.injected, generated: message.generated },
    ];
  if (message.role === "tool") {
    const { callId: id, name, isError, details } = message;
    // The log has no times.
    return [{ type: "tool_end", id, name, is_error: isError, ms: 0, content: text, details }];
  }
  const tool_uses = callsOf(message).map(({ id, name, input }) => ({ id, name, input }));
  return [
    ...message.content.flatMap((part): SessionEvent[] =>
      part.type === "thinking" && part.text ? [{ type: "delta", kind: "thinking", text: part.text }] : [],
    ),
    { type: "message", role: "assistant", text, tool_uses },
    ...tool_uses.map((use): SessionEvent => ({ type: "tool_start", ...use })),
  ];
}
