import type { OpenAI } from "openai";
import { classifyFailure } from "../../classify.ts";
import type { JsonObject } from "../../messages.ts";
import type { Draft, Reply } from "../../reply.ts";
import type { Decoder } from "../exchange.ts";
import { applyStopReason } from "../stop-reasons.ts";

type OutputItem = OpenAI.Responses.ResponseOutputItem;

export function responsesDecoder(reply: Reply): Decoder {
  /** By output index. */
  const drafts = new Map<number, Draft>();
  let refused = false;

  function begin(index: number, item: OutputItem): Draft | undefined {
    const kind = item.type === "reasoning" ? "thinking" : item.type === "message" ? "text" : undefined;
    const draft =
      item.type === "function_call"
        ? reply.begin("tool_call", { id: item.call_id, name: item.name })
        : kind && reply.begin(kind);
    if (draft) drafts.set(index, Object.assign(draft, { replay: {} }));
    return draft;
  }

  function append(index: number, text: string): void {
    const draft = drafts.get(index);
    if (draft) reply.append(draft, text);
  }

  /** Only the finished item may be replayed: what `added` carries fails to verify. */
  function complete(index: number, item: OutputItem): void {
    const draft = drafts.get(index) ?? begin(index, item);
    if (!draft?.replay) return;
    refused ||= item.type === "message" && (item.content ?? []).some((part) => part.type === "refusal");
    // Some servers send no deltas, only the whole item.
    if (!draft.text) reply.append(draft, wholeText(item));
    const { id, status, phase, namespace } = item as unknown as JsonObject;
    Object.assign(draft.replay, item.type === "reasoning" ? item : { id, status, phase, namespace });
  }

  function finish(response: OpenAI.Responses.Response, type: string): void {
    const { input_tokens = 0, output_tokens = 0, input_tokens_details } = response.usage ?? {};
    const { cached_tokens: cacheRead = 0, cache_write_tokens: cacheWrite = 0 } = { ...input_tokens_details };
    reply.usage = {
      input: Math.max(0, input_tokens - cacheRead - cacheWrite),
      output: output_tokens,
      cacheRead,
      cacheWrite,
    };
    if (type === "response.failed")
      throw classifyFailure({ body: { error: response.error ?? "The response failed." } });
    const replays = new Map([...drafts.values()].map(({ replay }) => [replay?.id, replay]));
    for (const item of response.output ?? []) {
      // Azure gives the encrypted reasoning only here.
      const replay = item.type === "reasoning" && replays.get(item.id);
      if (replay) replay.encrypted_content ||= item.encrypted_content;
    }
    applyStopReason(reply, refused ? "refusal" : (response.incomplete_details?.reason ?? "stop"));
    // Whatever its reason, or if it gives none, an incomplete reply is not a whole one.
    if (type === "response.incomplete" && reply.ending === "stop") reply.ending = "length";
    reply.complete = true;
  }

  return {
    event(event: OpenAI.Responses.ResponseStreamEvent): void {
      if (event.type === "error" || "error" in event) throw classifyFailure({ body: event });
      switch (event.type) {
        case "response.output_item.added":
          begin(event.output_index, event.item);
          break;
        case "response.reasoning_summary_part.added":
          if (event.summary_index > 0) append(event.output_index, "\n\n");
          break;
        case "response.refusal.delta":
        case "response.output_text.delta":
        case "response.reasoning_text.delta":
        case "response.reasoning_summary_text.delta":
        case "response.function_call_arguments.delta":
          refused ||= event.type === "response.refusal.delta";
          append(event.output_index, event.delta);
          break;
        case "response.output_item.done":
          complete(event.output_index, event.item);
          break;
        case "response.completed":
        case "response.incomplete":
        case "response.failed":
          finish(event.response, event.type);
          break;
      }
    },
  };
}

function wholeText(item: OutputItem): string {
  if (item.type === "function_call") return item.arguments ?? "";
  if (item.type === "reasoning") return (item.summary ?? []).map((part) => part.text).join("\n\n");
  return item.type === "message"
    ? (item.content ?? []).map((part) => ("text" in part ? part.text : part.refusal)).join("")
    : "";
}
