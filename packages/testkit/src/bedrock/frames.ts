import { type Json, object } from "../json.ts";
import { frames as messagesFrames } from "../messages/frames.ts";
import type { Answer, Exchange, Frame } from "../wire.ts";
import { asMessages } from "./as-messages.ts";

const STOPS: Record<string, string> = { refusal: "content_filtered" };

/** By the type of a Messages delta, or of a block that comes whole. */
const DELTAS: Record<string, (source: Json) => Json> = {
  text_delta: ({ text }) => ({ text }),
  input_json_delta: ({ partial_json }) => ({ toolUse: { input: partial_json } }),
  thinking_delta: ({ thinking }) => ({ reasoningContent: { text: thinking } }),
  signature_delta: ({ signature }) => ({ reasoningContent: { signature } }),
  redacted_thinking: ({ data }) => ({ reasoningContent: { redactedContent: data } }),
};

export function frames(answer: Answer, exchange: Exchange): Frame[] {
  const { input, output, cacheRead, cacheWrite } = answer.usage;
  const usage = {
    inputTokens: input,
    outputTokens: output,
    totalTokens: input + output + cacheRead + cacheWrite,
    cacheReadInputTokens: cacheRead,
    cacheWriteInputTokens: cacheWrite,
  };
  const signs = exchange.model.includes("claude");
  return [
    { event: "messageStart", data: { role: "assistant" } },
    ...messagesFrames({ ...answer, redactedThinking: signs && answer.redactedThinking }, asMessages(exchange))
      .map(({ data }) => object(data))
      .filter(({ delta }) => signs || object(delta).type !== "signature_delta")
      .flatMap(converseFrame),
    { event: "metadata", data: { usage, metrics: { latencyMs: 1 } } },
  ];
}

function converseFrame({ type, index: contentBlockIndex, content_block, delta }: Json): Frame | [] {
  const source = object(content_block ?? delta);
  if (type === "content_block_stop") return { event: "contentBlockStop", data: { contentBlockIndex } };
  if (type === "message_delta")
    return { event: "messageStop", data: { stopReason: STOPS[String(source.stop_reason)] ?? source.stop_reason } };
  if (source.type === "tool_use") {
    const start = { toolUse: { toolUseId: source.id, name: source.name } };
    return { event: "contentBlockStart", data: { contentBlockIndex, start } };
  }
  const converted = DELTAS[String(source.type)]?.(source);
  return converted ? { event: "contentBlockDelta", data: { contentBlockIndex, delta: converted } } : [];
}
