import { crc32 } from "node:zlib";
import { type Json, object } from "../json.ts";
import { frames as messagesFrames } from "../messages/frames.ts";
import type { Answer, Exchange, Frame, Framing } from "../wire.ts";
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

const STRING_TYPE = 7;
const UNKNOWN = { event: "vendorTelemetry", data: { queueMs: 3 } };

/** AWS's binary frames. An event whose name ends in "Exception" is a failure. */
export const EVENT_STREAM_FRAMING: Framing = {
  contentType: "application/vnd.amazon.eventstream",
  encode: (frame, { has }) => Buffer.concat((has("unknownEvents") ? [UNKNOWN, frame] : [frame]).map(message)),
  // Inside the length, the headers and the checksum.
  split: (bytes) => [bytes.subarray(0, 2), bytes.subarray(2, 20), bytes.subarray(20, -2), bytes.subarray(-2)],
};

function message({ event = "", data }: Frame): Buffer {
  const type = event.endsWith("Exception") ? "exception" : "event";
  const headers = Buffer.concat([
    header(`:${type}-type`, event),
    header(":content-type", "application/json"),
    header(":message-type", type),
  ]);
  const payload = Buffer.from(JSON.stringify(data));
  // Two lengths and two checksums, of four bytes each.
  const prelude = Buffer.concat([integer(16 + headers.length + payload.length, 4), integer(headers.length, 4)]);
  return withChecksum(Buffer.concat([withChecksum(prelude), headers, payload]));
}

function header(name: string, value: string): Buffer {
  const text = Buffer.from(value);
  return Buffer.concat([
    integer(name.length, 1),
    Buffer.from(name),
    integer(STRING_TYPE, 1),
    integer(text.length, 2),
    text,
  ]);
}

function withChecksum(bytes: Buffer): Buffer {
  return Buffer.concat([bytes, integer(crc32(bytes), 4)]);
}

function integer(value: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntBE(value, 0, size);
  return bytes;
}
