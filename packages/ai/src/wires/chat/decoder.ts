import { classifyFailure } from "../../classify.ts";
import type { Connection } from "../../connection.ts";
import type { JsonObject, Usage } from "../../messages.ts";
import type { Quirks } from "../../profiles.ts";
import { ProviderError } from "../../provider-error.ts";
import type { Draft, Reply } from "../../reply.ts";
import type { Decoder } from "../exchange.ts";
import { applyStopReason } from "../stop-reasons.ts";
import { ThinkTags } from "./think-tags.ts";

// The SDK's types describe OpenAI's own chunks. These describe what the servers that imitate it send.
interface Chunk {
  choices?: Choice[] | null;
  usage?: ChatUsage | null;
  error?: unknown;
  object?: string;
}

interface Choice {
  delta?: Delta | null;
  finish_reason?: string | null;
  native_finish_reason?: string | null;
  usage?: ChatUsage;
  error?: unknown;
}

interface Delta extends Partial<Record<(typeof REASONING_FIELDS)[number], string | null>> {
  content?: string | ContentChunk[] | null;
  refusal?: string | null;
  reasoning_details?: JsonObject[] | null;
  tool_calls?: CallDelta[] | null;
}

interface ContentChunk {
  text?: string;
  thinking?: ContentChunk[];
}

interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | JsonObject | null };
  extra_content?: JsonObject;
}

const REASONING_FIELDS = ["reasoning_content", "reasoning", "reasoning_text"] as const;

export function chatDecoder(reply: Reply, { quirks }: Connection): Decoder {
  const tags = new ThinkTags(reply);
  const callsById = new Map<string, Draft>();
  const callsByIndex = new Map<number, Draft>();
  const reasoningDetails: JsonObject[] = [];
  let lastCall: Draft | undefined;
  let sawChoice = false;
  let refused = false;

  function addDelta(delta: Delta): void {
    if (delta.reasoning_content || delta.reasoning || delta.reasoning_text) addThinking(delta);
    if (delta.reasoning_details) for (const detail of delta.reasoning_details) reasoningDetail(detail);
    if (typeof delta.content === "string") tags.push(delta.content);
    else if (delta.content) contentChunks(delta.content, "text");
    if (delta.refusal) refused = Boolean(reply.write("text", delta.refusal));
    if (delta.tool_calls) for (const call of delta.tool_calls) addToCall(call);
  }

  function addThinking(delta: Delta): void {
    // Some servers send the same text in two of these.
    const field = REASONING_FIELDS.find((name) => delta[name] && typeof delta[name] === "string");
    const thinking = field && reply.write("thinking", delta[field] ?? "");
    if (!thinking) return;
    thinking.replay ??= { field };
    tags.disable();
  }

  /** Mistral sends thinking as chunks inside `content`. */
  function contentChunks(chunks: ContentChunk[], kind: "text" | "thinking"): void {
    for (const { text, thinking } of chunks) {
      if (thinking) contentChunks(thinking, "thinking");
      else reply.write(kind, text ?? "");
    }
  }

  /** OpenRouter streams each record of reasoning in pieces, and wants it back whole. */
  function reasoningDetail(detail: JsonObject): void {
    const last = reasoningDetails.at(-1);
    if (!last || last.type !== detail.type || last.index !== detail.index || "data" in detail) {
      reasoningDetails.push(detail);
      return;
    }
    for (const [key, value] of Object.entries(detail)) {
      last[key] = key === "text" || key === "summary" ? `${last[key] ?? ""}${value ?? ""}` : value || last[key];
    }
  }

  function addToCall(delta: CallDelta): void {
    const { id, index } = delta;
    const name = delta.function?.name ?? "";
    const input = delta.function?.arguments ?? "";
    const text = typeof input === "string" ? input : JSON.stringify(input);
    // Indexes are missing (Gemini), shared (gateways) or changing (LocalAI), so an id outranks them.
    let call = id ? callsById.get(id) : typeof index === "number" ? callsByIndex.get(index) : lastCall;
    if (!call && !id && !name) call = lastCall;
    if (!call || (name && startsAnother(call, text))) {
      tags.flush();
      call = reply.begin("tool_call", { id: id ?? "", name });
    }
    if (id) callsById.set(id, call);
    if (typeof index === "number") callsByIndex.set(index, call);
    lastCall = call;
    call.name = name || call.name;
    call.replay = delta.extra_content ?? call.replay;
    reply.append(call, text);
  }

  return {
    event(chunk: Chunk): void {
      const choice = chunk.choices?.[0];
      if (chunk.error || chunk.object === "error") throw classifyFailure({ body: chunk });
      if (choice?.error) throw classifyFailure({ body: { error: choice.error } });
      // Moonshot puts usage inside the choice.
      const usage = chunk.usage ?? choice?.usage;
      if (usage) reply.usage = neutralUsage(usage, quirks);
      if (!choice) return;
      sawChoice = true;
      if (choice.delta) addDelta(choice.delta);
      // OpenRouter sends the reason twice, and calls Gemini's malformed replies a stop.
      const { finish_reason: reason, native_finish_reason: native } = choice;
      if (reason && !reply.ending)
        applyStopReason(reply, reason === "stop" && native?.startsWith("MALFORMED_") ? native : reason);
    },

    end(): void {
      if (!sawChoice && quirks.emptyStreamIsOverflow) {
        throw new ProviderError("overflow", "The server sent an empty reply, as it does when the prompt does not fit.");
      }
      if (reply.complete && sawChoice) reply.ending ??= "stop";
      if (refused && reply.ending) reply.ending = "refusal";
      tags.flush();
      if (reasoningDetails.length > 0) reply.begin("thinking").replay = { details: reasoningDetails };
    },
  };
}

/** With no id or index to tell them apart, a second object after a whole one can only be a second call. */
function startsAnother(call: Draft, text: string): boolean {
  if (!text.startsWith("{") || !call.text.endsWith("}")) return false;
  try {
    return Boolean(JSON.parse(call.text));
  } catch {
    return false;
  }
}

export interface ChatUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  completion_tokens_details?: { reasoning_tokens?: number } | null;
  /** Kimi's, DeepSeek's and Mistral's names for what was read from the cache. */
  cached_tokens?: number;
  prompt_cache_hit_tokens?: number;
  num_cached_tokens?: number;
  /** LiteLLM's for what was written. */
  cache_creation_input_tokens?: number;
}

function neutralUsage(usage: ChatUsage, quirks: Quirks): Usage {
  const details = usage.prompt_tokens_details;
  const cacheRead =
    details?.cached_tokens || usage.prompt_cache_hit_tokens || usage.cached_tokens || usage.num_cached_tokens || 0;
  const cacheWrite = details?.cache_write_tokens || usage.cache_creation_input_tokens || 0;
  const cached = Number(cacheRead) + Number(cacheWrite);
  const counted = Number(usage.prompt_tokens ?? 0);
  // A count below the cached tokens can only have left them out.
  const input = counted < cached ? counted : counted - cached;
  const reasoning = (quirks.reasoningCountedApart && usage.completion_tokens_details?.reasoning_tokens) || 0;
  // Gemini counts its thinking only in the total.
  const rest = (counted > 0 && Number(usage.total_tokens) - input - cached) || 0;
  const output = Math.max(Number(usage.completion_tokens ?? 0) + Number(reasoning), rest);
  return { input, output, cacheRead, cacheWrite };
}
