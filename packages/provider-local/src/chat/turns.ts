import { callsOf, type JsonObject, type Message, type ToolSpec, textOf } from "@pi2/ai";
import { CALL_END, CALL_START } from "./call-format.ts";

/** A message in the shape that chat templates expect. */
export type Turn = JsonObject & { role: string; content: string };

/** For a template that writes tools, calls and results by itself. */
export function nativeTurn(message: Message): Turn {
  const content = textOf(message);
  if (message.role === "user") return { role: "user", content };
  if (message.role === "tool") return { role: "tool", content, name: message.name, tool_call_id: message.callId };
  const thinking = message.content.flatMap((part) => (part.type === "thinking" ? part.text : [])).join("\n");
  const calls = callsOf(message).map(({ id, name, input }) => ({
    id,
    type: "function",
    function: { name, arguments: input },
  }));
  return {
    role: "assistant",
    content,
    ...(thinking && { reasoning_content: thinking }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

/** For any other template: calls and results are spelled out in what the two sides say. */
export function plainTurn(message: Message): Turn {
  const text = textOf(message);
  if (message.role === "user") return { role: "user", content: text };
  if (message.role === "tool") return { role: "user", content: `<tool_response>\n${text}\n</tool_response>` };
  const calls = callsOf(message).map(({ name, input }) => spelledCall(name, JSON.stringify(input)));
  return { role: "assistant", content: [text, ...calls].filter(Boolean).join("\n") };
}

/** What teaches `plainTurn`'s way of calling to a model that was trained on another, or on none. */
export function toolGuide(tools: readonly ToolSpec[]): string {
  if (tools.length === 0) return "";
  return [
    "You have these tools:",
    ...tools.map((tool) => JSON.stringify(tool)),
    "",
    "To use one, end your reply with a call in this form. Its result will come back in <tool_response> tags.",
    spelledCall("tool_name", '{"parameter": "value"}'),
  ].join("\n");
}

/** Joins neighbours of one role, since many templates insist that the two sides take turns. */
export function alternating(turns: readonly Turn[]): Turn[] {
  const joined: Turn[] = [];
  for (const turn of turns) {
    const last = joined.at(-1);
    if (last?.role === "user" && turn.role === "user") last.content += `\n\n${turn.content}`;
    else joined.push({ ...turn });
  }
  return joined;
}

function spelledCall(name: string, input: string): string {
  return `${CALL_START}\n{"name": "${name}", "arguments": ${input}}${CALL_END}`;
}
