export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };

interface Replayable {
  /** What the service wants back with this part, such as a signature. Only its origin ever sees it again. */
  replay?: JsonObject;
}

export interface TextPart extends Replayable {
  type: "text";
  text: string;
}

export interface ThinkingPart extends Replayable {
  type: "thinking";
  text: string;
}

export interface ImagePart {
  type: "image";
  mediaType: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
  /** Base64. */
  data: string;
}

export interface ToolCall extends Replayable {
  type: "tool_call";
  id: string;
  name: string;
  input: JsonObject;
  /** Why the call must not run, in words for the model: its arguments were cut off, say. */
  problem?: string;
}

export type ContentPart = TextPart | ImagePart;
export type ReplyPart = TextPart | ThinkingPart | ToolCall;

/** Tokens. `input` leaves out the cached ones, so the four add up to the whole exchange. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** What the service billed for the request, in USD, where it says so. */
  cost?: number;
}

export interface Origin {
  provider: string;
  wire: string;
  model: string;
}

/** `pause`: the service wants the reply sent back so that it can go on. */
export type StopReason = "stop" | "tool_use" | "length" | "refusal" | "pause" | "aborted";

export interface UserMessage {
  role: "user";
  content: ContentPart[];
  /** Written by the harness, not by the user. */
  injected?: boolean;
  /** Opens a turn although nobody typed it, as a goal's round does. */
  generated?: boolean;
  /** Said while a turn was running. A message that is neither this nor injected opens a turn. */
  steering?: boolean;
}

export interface AssistantMessage {
  role: "assistant";
  content: ReplyPart[];
  origin: Origin;
  stopReason: StopReason;
  usage: Usage;
}

export interface ToolResult {
  role: "tool";
  callId: string;
  name: string;
  content: ContentPart[];
  isError: boolean;
  /** What a front end needs to show it again. It is never sent to a model. */
  details?: JsonObject;
}

export type Message = UserMessage | AssistantMessage | ToolResult;

export const NO_USAGE: Readonly<Usage> = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}

export function textOf({ content }: { content: readonly (ContentPart | ReplyPart)[] }): string {
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

export function callsOf(message: AssistantMessage): ToolCall[] {
  return message.content.filter((part) => part.type === "tool_call");
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
