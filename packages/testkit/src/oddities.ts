import type { ScriptedWire } from "./script.ts";

const SSE = ["chat", "messages", "responses", "gemini"] as const;
const ALL = [...SSE, "bedrock"] as const;

/** Ways in which services encode the same reply, and the wires where each occurs. On other wires it does nothing. */
export const ODDITIES = {
  /** Calls have no `index`, and each comes whole in one delta (Gemini). */
  noIndex: ["chat"],
  /** Every call has index 0 (gateways). */
  sharedIndex: ["chat"],
  /** Each delta of a call has a new index and the same id (LocalAI). */
  driftingIndex: ["chat"],
  /** Calls have no id, or an empty one, so the client makes its own (local servers, Vertex). */
  noId: ["chat", "gemini"],
  emptyId: ["chat"],
  /** The id, or the name, comes again in every delta. */
  repeatedId: ["chat"],
  repeatedName: ["chat"],
  /** A call without parameters has `""` for arguments, or no such field. */
  emptyArguments: ["chat", "messages", "responses", "bedrock"],
  absentArguments: ["chat", "gemini"],
  /** Usage follows the finish reason, in a chunk with no choice or candidate. */
  usageChunk: ["chat", "gemini"],
  /** Usage sits in `choices[0]`, with `cached_tokens` at its top level (Moonshot). */
  usageInChoice: ["chat"],
  /** `message_delta` has null for the counts that `message_start` gave. */
  nullUsage: ["messages"],
  /** The finish reason comes twice (OpenRouter). */
  doubleFinish: ["chat"],
  /** Thinking comes as `reasoning`, as `reasoning_text`, or under two names at once. */
  reasoningField: ["chat"],
  reasoningTextField: ["chat"],
  duplicateReasoning: ["chat"],
  /** Every delta has `reasoning_content: ""` unless it has thinking there (DeepSeek opens so). */
  emptyReasoning: ["chat"],
  /** Thinking is part of the content, in `<think>` tags that are split across deltas; the opener may be absent. */
  thinkTags: ["chat"],
  thinkTagsNoOpener: ["chat"],
  /** A reply with calls ends as if it had none. */
  stopWithCalls: ["chat", "messages", "bedrock"],
  /** The first call begins in the delta that ends the text. */
  textBesideCalls: ["chat", "gemini"],
  /** `encrypted_content` comes only in the final event (Azure). */
  lateEncryptedContent: ["responses"],
  /** An error inside the 200 is a `response.failed` event, not an `error` event. */
  failedResponse: ["responses"],
  /** Comments, and on Messages `ping` events, come between frames. */
  keepAlives: SSE,
  /** The stream ends after the stop reason, without `[DONE]` or `message_stop`. */
  noTerminator: ["chat", "messages"],
  crlf: SSE,
  cr: SSE,
  /** Each frame arrives in pieces, cut inside its characters and line ends, or its length. */
  splitBytes: ALL,
  unknownEvents: ALL,
} as const satisfies Record<string, readonly ScriptedWire[]>;

export type Oddity = keyof typeof ODDITIES;
