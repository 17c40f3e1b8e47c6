// The messages, tools and histories that the cases send.
import {
  type AssistantMessage,
  type ContentPart,
  callsOf,
  type ImagePart,
  type Message,
  type ReplyPart,
  type ToolCall,
  type ToolResult,
  type ToolSpec,
  type UserMessage,
} from "@pi2/ai";
import { NO_USAGE } from "@pi2/ai/internal";

export const IMAGE: ImagePart = {
  type: "image",
  mediaType: "image/png",
  data: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
};

export const READ: ToolSpec = {
  name: "read",
  description: "Reads a file.",
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

export const LIST: ToolSpec = {
  name: "list",
  description: "Lists the files.",
  parameters: { type: "object", properties: {} },
};

/** Valid, but as an MCP server might write them. */
export const AWKWARD_TOOLS: ToolSpec[] = [
  {
    name: "mcp__files__find-all",
    description: "",
    parameters: {
      $schema: "http://json-schema.org/draft-07/schema#",
      type: "object",
      additionalProperties: false,
      properties: {
        mode: { const: "fast" },
        limit: { type: ["integer", "null"], exclusiveMinimum: 0 },
        where: { oneOf: [{ type: "string" }, { type: "array", items: { type: "string" } }] },
      },
    },
  },
  {
    name: "either",
    description: "Takes either of two inputs.",
    parameters: { anyOf: [READ.parameters, LIST.parameters] },
  },
];

const text = (words: string) => ({ type: "text", text: words }) as const;

const partsOf = (content: (string | ContentPart)[]) =>
  content.map((part) => (typeof part === "string" ? text(part) : part));

export const user = (...content: (string | ContentPart)[]): UserMessage => ({
  role: "user",
  content: partsOf(content),
});

export const result = (callId: string, ...content: (string | ContentPart)[]): ToolResult => ({
  role: "tool",
  callId,
  name: "read",
  content: partsOf(content),
  isError: false,
});

export const resultsFor = (reply: AssistantMessage): ToolResult[] =>
  callsOf(reply).map(({ id, name }, index) => ({ ...result(id, `output-${index}`), name }));

export const call = (id: string, more?: Partial<ToolCall>): ToolCall => ({
  type: "tool_call",
  id,
  name: "read",
  input: { path: "a.txt" },
  ...more,
});

/** A reply of another provider's model. */
export const foreign = (...content: ReplyPart[]): AssistantMessage => ({
  role: "assistant",
  content,
  origin: { provider: "elsewhere", wire: "messages", model: "other" },
  stopReason: content.some((part) => part.type === "tool_call") ? "tool_use" : "stop",
  usage: NO_USAGE,
});

/** Marks all that only another provider may be sent. */
export const FOREIGN_SECRET = "only-for-its-origin";
const replay = { signature: FOREIGN_SECRET };
const thought: ReplyPart = { type: "thinking", text: FOREIGN_SECRET, replay };
const hi = user("Hi.");

/** Histories as crashes, aborts, steering and other providers leave them. Every model must accept each of them. */
// biome-ignore format: one row a history
export const HISTORIES: Record<string, Message[]> = {
  "another provider's signed thinking and calls": [hi, foreign(thought, { ...text("Looking."), replay }, call("a", { replay }), call("b")), result("a", "A"), result("b", "B")],
  "call ids that are long, odd or repeated": [hi, foreign(call(`fc|${"x".repeat(90)}`), call("a.b:0")), result(`fc|${"x".repeat(90)}`, "A"), result("a.b:0", "B"), foreign(call("a.b:0")), result("a.b:0", "C")],
  "a call without a result": [hi, foreign(call("a"), call("b")), result("b", "B"), user("Go on.")],
  "a result without a call": [hi, result("a", "A"), foreign(text("Hello.")), result("b", "B"), user("Go on.")],
  "a user message among the results": [hi, foreign(call("a"), call("b")), result("b", "B"), user("Wait."), result("a", "A")],
  "an aborted reply": [hi, { ...foreign(thought, call("a")), stopReason: "aborted" }, result("a", "A"), user("Go on.")],
  "blank text and empty messages": [user(" "), hi, foreign(), foreign(text("\n"), call("a")), result("a", ""), foreign(thought), user()],
  "a reply at each end, and two in a row": [foreign(text("One.")), hi, foreign(text("Two.")), foreign(text("Three."))],
  "a failed call to a tool with a bad name": [hi, foreign(call("a", { name: "no such.tool!", input: {}, problem: "Unknown." })), { ...result("a", "Unknown."), isError: true }],
  "half of a surrogate pair": [user("Cut \ud83d"), foreign(text("\ude00 too"), call("a")), result("a", "Cut \ud83d")],
  "images in a message, a result and a failed result": [user("See.", IMAGE), foreign(call("a"), call("b")), result("a", IMAGE), { ...result("b", IMAGE), isError: true }],
  "no message at all": [],
};
