// What a turn that was stopped, failed or was killed has left in the history.
import { callsOf, type Message, type ToolCall, textOf, type UserMessage } from "@pi2/ai";

const NOTE_START = "[The turn above ";

/** Closes a turn that has no answer. Without it, the model takes that request and the next for a single message. */
export function unfinishedTurnNote(whatHappened: string): UserMessage {
  const text = `${NOTE_START}${whatHappened}. Do not go on with it unless the user asks you to.]`;
  return { role: "user", content: [{ type: "text", text }], injected: true };
}

/** Whether the last turn has neither a final answer nor a closing note. */
export function endsUnfinished(messages: readonly Message[]): boolean {
  const last = messages.findLast((one) => one.role !== "user" || !one.injected || textOf(one).startsWith(NOTE_START));
  if (last?.role === "assistant") return last.stopReason === "aborted" || !textOf(last).trim();
  return last !== undefined && !(last.role === "user" && last.injected);
}

export function unansweredCalls(messages: readonly Message[]): ToolCall[] {
  const at = messages.findLastIndex((message) => message.role !== "tool");
  const reply = messages[at];
  return reply?.role === "assistant" ? callsOf(reply).slice(messages.length - at - 1) : [];
}
