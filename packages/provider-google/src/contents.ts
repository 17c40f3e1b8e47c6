import type { Content, Part } from "@google/genai/web";
import {
  type AssistantMessage,
  type ContentPart,
  callsOf,
  type Message,
  type TextPart,
  type ThinkingPart,
  type ToolCall,
  type ToolResult,
  textOf,
} from "@pi2/ai";
import type { Generation } from "./generation.ts";

/** Google's word for a call that its model did not make. */
const UNSIGNED = "skip_thought_signature_validator";
const NO_GIF = "[A GIF is left out here: this model cannot read that format.]";

/** Takes a portable history, in which the results of a reply follow it in the order of its calls. */
export function contentsOf(history: Message[], generation: Generation): Content[] {
  return history.flatMap((message, index): Content[] => {
    if (message.role === "user") return [{ role: "user", parts: message.content.map(withoutGif).map(contentPart) }];
    if (message.role === "tool") return [];
    const calls = callsOf(message);
    const results = history.slice(index + 1, index + 1 + calls.length).filter((next) => next.role === "tool");
    const turns = [
      { role: "model", parts: replyParts(message, generation) },
      ...resultTurns(calls, results, generation),
    ];
    return turns.filter(({ parts }) => parts.length > 0);
  });
}

function replyParts(reply: AssistantMessage, { signsCalls }: Generation): Part[] {
  const [firstCall] = callsOf(reply);
  return reply.content.flatMap((part) => {
    if (part.type !== "tool_call") return proseParts(part);
    const { id, signature = signsCalls && part === firstCall ? UNSIGNED : undefined } = replayOf(part);
    return { functionCall: { id, name: part.name, args: part.input }, thoughtSignature: signature };
  });
}

/** A signature goes back on the very piece that carried it, even an empty one. Unsigned thinking is only a summary. */
function proseParts(part: TextPart | ThinkingPart): Part[] {
  const { signature, from, to } = replayOf(part);
  const unsigned = (text: string) => (part.type === "text" && text ? [{ text }] : []);
  if (!signature) return unsigned(part.text);
  return [
    ...unsigned(part.text.slice(0, from)),
    { text: part.text.slice(from, to), thought: part.type === "thinking" || undefined, thoughtSignature: signature },
    ...unsigned(part.text.slice(to)),
  ];
}

/** One turn holds all the results and nothing else, so for older models their images follow in another. */
function resultTurns(calls: ToolCall[], results: ToolResult[], { signsCalls: takesImages }: Generation) {
  const later: Part[] = [];
  const parts = results.map((result, index): Part => {
    const content = result.content.map(withoutGif);
    const images = content.filter((part) => part.type === "image").map(contentPart);
    if (!takesImages) later.push(...images);
    return {
      functionResponse: {
        id: replayOf(calls[index]).id,
        name: result.name,
        response: { [result.isError ? "error" : "output"]: textOf({ content }) },
        parts: takesImages && images.length > 0 ? images : undefined,
      },
    };
  });
  return [parts, later].map((parts) => ({ role: "user", parts }));
}

function replayOf(part?: Pick<ToolCall, "replay">): { id?: string; signature?: string; from?: number; to?: number } {
  return part?.replay ?? {};
}

function withoutGif(part: ContentPart): ContentPart {
  return part.type === "image" && part.mediaType === "image/gif" ? { type: "text", text: NO_GIF } : part;
}

function contentPart(part: ContentPart): Part {
  return part.type === "text" ? { text: part.text } : { inlineData: { mimeType: part.mediaType, data: part.data } };
}
