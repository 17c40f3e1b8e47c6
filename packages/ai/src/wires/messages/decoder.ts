import type { Anthropic } from "@anthropic-ai/sdk";
import { classifyFailure } from "../../classify.ts";
import { isJsonObject } from "../../messages.ts";
import type { Draft, Reply } from "../../reply.ts";
import type { Decoder } from "../exchange.ts";
import { applyStopReason } from "../stop-reasons.ts";

type Event = Anthropic.RawMessageStreamEvent | { type: "error" };

export function messagesDecoder(reply: Reply): Decoder {
  const blocks = new Map<number, Draft>();

  function startBlock(index: number, block: Anthropic.ContentBlock): void {
    let draft: Draft;
    switch (block.type) {
      case "text":
        draft = reply.begin("text");
        reply.append(draft, block.text);
        break;
      case "thinking":
        draft = Object.assign(reply.begin("thinking"), { replay: { signature: block.signature ?? "" } });
        reply.append(draft, block.thinking);
        break;
      case "redacted_thinking":
        draft = Object.assign(reply.begin("thinking"), { replay: { redacted: block.data } });
        break;
      case "tool_use":
        draft = reply.begin("tool_call", block);
        // Some gateways send the whole input here, and no deltas.
        if (isJsonObject(block.input) && Object.keys(block.input).length > 0)
          reply.append(draft, JSON.stringify(block.input));
        break;
      default:
        return;
    }
    blocks.set(index, draft);
  }

  function addDelta(draft: Draft | undefined, delta: Anthropic.RawContentBlockDelta): void {
    if (!draft) return;
    if (delta.type === "text_delta") reply.append(draft, delta.text);
    else if (delta.type === "thinking_delta") reply.append(draft, delta.thinking);
    else if (delta.type === "input_json_delta") reply.append(draft, delta.partial_json);
    else if (delta.type === "signature_delta" && draft.replay) draft.replay.signature += delta.signature;
  }

  /** The counts are running totals. */
  function addUsage(counts: Partial<Anthropic.MessageDeltaUsage> | undefined): void {
    const { usage } = reply;
    usage.input = counts?.input_tokens ?? usage.input;
    usage.output = counts?.output_tokens ?? usage.output;
    usage.cacheRead = counts?.cache_read_input_tokens ?? usage.cacheRead;
    usage.cacheWrite = counts?.cache_creation_input_tokens ?? usage.cacheWrite;
  }

  return {
    event(event: Event): void {
      // llama.cpp leaves the type out of an error.
      if (event.type === "error" || "error" in event || "code" in event) throw classifyFailure({ body: event });
      switch (event.type) {
        case "message_start":
          addUsage(event.message.usage);
          break;
        case "content_block_start":
          startBlock(event.index, event.content_block);
          break;
        case "content_block_delta":
          addDelta(blocks.get(event.index), event.delta);
          break;
        case "message_delta":
          addUsage(event.usage);
          if (event.delta.stop_reason) applyStopReason(reply, event.delta.stop_reason);
          break;
        case "message_stop":
          reply.ending ??= "stop";
          reply.complete = true;
          break;
      }
    },
  };
}
