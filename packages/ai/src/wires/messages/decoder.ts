import type { Anthropic } from "@anthropic-ai/sdk";
import { classifyFailure } from "../../classify.ts";
import { isJsonObject } from "../../messages.ts";
import type { Draft, Reply } from "../../reply.ts";
import type { Decoder } from "../exchange.ts";
import { applyStopReason } from "../stop-reasons.ts";

type Event = Anthropic.RawMessageStreamEvent | { type: "error" };

export class MessagesDecoder implements Decoder {
  readonly #reply: Reply;
  readonly #blocks = new Map<number, Draft>();

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  event(event: Event): void {
    const reply = this.#reply;
    // llama.cpp leaves the type out of an error.
    if (event.type === "error" || "error" in event || "code" in event) throw classifyFailure({ body: event });
    switch (event.type) {
      case "message_start":
        this.#usage(event.message.usage);
        break;
      case "content_block_start":
        this.#start(event.index, event.content_block);
        break;
      case "content_block_delta":
        this.#delta(this.#blocks.get(event.index), event.delta);
        break;
      case "message_delta":
        this.#usage(event.usage);
        if (event.delta.stop_reason) applyStopReason(reply, event.delta.stop_reason);
        break;
      case "message_stop":
        reply.ending ??= "stop";
        reply.complete = true;
        break;
    }
  }

  #start(index: number, block: Anthropic.ContentBlock): void {
    const reply = this.#reply;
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
    this.#blocks.set(index, draft);
  }

  #delta(draft: Draft | undefined, delta: Anthropic.RawContentBlockDelta): void {
    if (!draft) return;
    if (delta.type === "text_delta") this.#reply.append(draft, delta.text);
    else if (delta.type === "thinking_delta") this.#reply.append(draft, delta.thinking);
    else if (delta.type === "input_json_delta") this.#reply.append(draft, delta.partial_json);
    else if (delta.type === "signature_delta" && draft.replay) draft.replay.signature += delta.signature;
  }

  /** The counts are running totals. */
  #usage(counts: Partial<Anthropic.MessageDeltaUsage> | undefined): void {
    const { usage } = this.#reply;
    usage.input = counts?.input_tokens ?? usage.input;
    usage.output = counts?.output_tokens ?? usage.output;
    usage.cacheRead = counts?.cache_read_input_tokens ?? usage.cacheRead;
    usage.cacheWrite = counts?.cache_creation_input_tokens ?? usage.cacheWrite;
  }
}
