import { type Message, type ToolCall, textOf } from "@pi2/ai";

const PIECE_LENGTH = 800;
/** So that no word is found only in halves. */
const OVERLAP = 80;
const CALL_LENGTH = 200;

/**
 * What can be recalled of a message: what the user and the model said, and the gist of each call. What tools returned
 * is left out: it is bulky and stale, and reading it again may need a permission.
 */
export function piecesOf(message: Message): string[] {
  if (message.role === "tool" || (message.role === "user" && message.injected)) return [];
  const text = textOf(message).trim();
  const pieces: string[] = [];
  for (let at = 0, end = 0; end < text.length; at = end - OVERLAP) {
    end = at + PIECE_LENGTH;
    pieces.push(`${at > 0 ? "…" : ""}${text.slice(at, end)}${end < text.length ? "…" : ""}`);
  }
  for (const part of message.content) {
    // An earlier search has the very words of this one, and none of the answer.
    if (part.type === "tool_call" && part.name !== "recall") pieces.push(gistOf(part));
  }
  return pieces;
}

/** Its paths, commands and patterns, but no text of several lines, such as a file's. */
function gistOf({ name, input }: ToolCall): string {
  let gist = name;
  for (const value of Object.values(input).flat()) {
    if (typeof value === "string" && !value.includes("\n")) gist += ` ${value}`;
  }
  return `(${gist.slice(0, CALL_LENGTH)})`;
}
