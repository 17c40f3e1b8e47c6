import type { ContentBlock, ImageFormat, ToolUseBlock } from "@aws-sdk/client-bedrock-runtime";
import { type ContentPart, isJsonObject, type Json, type Message, type ReplyPart, type ToolResult } from "@pi2/ai";
import type { Family } from "./family.ts";

/** The SDK's name for JSON. */
export type Document = Exclude<ToolUseBlock["input"], undefined>;

interface Turn {
  role: "user" | "assistant";
  content: ContentBlock[];
}

/** Takes a portable history, and gives turns that alternate. */
export function turnsOf(history: Message[], { richResults = false }: Pick<Family, "richResults">): Turn[] {
  const turns: Turn[] = [];
  /** Images that their results may not hold. They follow the last result. */
  const displaced: ContentPart[] = [];

  function add(role: Turn["role"], content: ContentBlock[]): void {
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else turns.push({ role, content });
  }
  function say(content: ContentPart[]): void {
    if (!richResults && turns.at(-1)?.content[0]?.toolResult) add("assistant", [{ text: "Noted." }]);
    add("user", content.map(contentBlock));
  }

  for (const [index, message] of history.entries()) {
    if (message.role === "user") say(message.content);
    else if (message.role === "assistant") add("assistant", message.content.flatMap(replyBlock));
    else {
      const holdsImages = richResults && !message.isError;
      const kept = message.content.filter((part) => holdsImages || part.type === "text");
      displaced.push(...message.content.filter((part) => !kept.includes(part)));
      add("user", [resultBlock({ ...message, content: kept }, richResults)]);
      if (displaced.length > 0 && history[index + 1]?.role !== "tool") say(displaced.splice(0));
    }
  }
  return turns;
}

/** Bedrock refuses calls and results in a request that offers no tools, such as one for a summary. */
export function withCallsAsText(message: Message): Message {
  const note = (text: string) => ({ type: "text", text: `[${text}]` }) as const;
  if (message.role === "user") return message;
  if (message.role === "tool") {
    const heading = note(`${message.isError ? "Error" : "Result"} from ${message.name}`);
    return { role: "user", content: [heading, ...message.content] };
  }
  const content = message.content.map((part) =>
    part.type === "tool_call" ? note(`Called ${part.name} with ${JSON.stringify(part.input)}`) : part,
  );
  return { ...message, content };
}

function resultBlock({ callId, content, isError }: ToolResult, takesStatus: boolean): ContentBlock {
  return {
    toolResult: {
      toolUseId: callId,
      content: content.length > 0 ? content.map(contentBlock) : [{ text: "The image follows." }],
      status: takesStatus && isError ? "error" : undefined,
    },
  };
}

function contentBlock(part: ContentPart) {
  if (part.type === "text") return { text: part.text };
  const format = part.mediaType.replace("image/", "") as ImageFormat;
  return { image: { format, source: { bytes: Buffer.from(part.data, "base64") } } };
}

function replyBlock(part: ReplyPart): ContentBlock | [] {
  if (part.type === "text") return { text: part.text };
  if (part.type === "tool_call")
    return { toolUse: { toolUseId: part.id, name: part.name, input: withoutEmptyKeys(part.input) } };
  const { signature, redacted } = part.replay ?? {};
  if (typeof redacted === "string") return { reasoningContent: { redactedContent: Buffer.from(redacted, "base64") } };
  // Of the models that do not sign their thinking, some refuse to be sent it.
  return typeof signature === "string" ? { reasoningContent: { reasoningText: { text: part.text, signature } } } : [];
}

/** A model may write `{"": …}`, which Bedrock delivers but will not take back. */
function withoutEmptyKeys(value: Json = null): Document {
  if (Array.isArray(value)) return value.map((item) => withoutEmptyKeys(item));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (key ? [[key, withoutEmptyKeys(item)]] : [])),
  );
}
