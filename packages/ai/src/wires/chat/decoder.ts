import { classifyFailure } from "../../classify.ts";
import type { JsonObject } from "../../messages.ts";
import type { Quirks } from "../../profiles.ts";
import { ProviderError } from "../../provider-error.ts";
import type { Draft, Reply } from "../../reply.ts";
import type { Decoder } from "../exchange.ts";
import { applyStopReason } from "../stop-reasons.ts";
import { ThinkTags } from "./think-tags.ts";
import { type ChatUsage, neutralUsage } from "./usage.ts";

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

export class ChatDecoder implements Decoder {
  readonly #reply: Reply;
  readonly #quirks: Quirks;
  readonly #tags: ThinkTags;
  readonly #callsById = new Map<string, Draft>();
  readonly #callsByIndex = new Map<number, Draft>();
  readonly #reasoningDetails: JsonObject[] = [];
  #lastCall?: Draft;
  #sawChoice = false;
  #refused = false;

  constructor(reply: Reply, quirks: Quirks) {
    this.#reply = reply;
    this.#quirks = quirks;
    this.#tags = new ThinkTags(reply);
  }

  event(chunk: Chunk): void {
    const reply = this.#reply;
    const choice = chunk.choices?.[0];
    if (chunk.error || chunk.object === "error") throw classifyFailure({ body: chunk });
    if (choice?.error) throw classifyFailure({ body: { error: choice.error } });
    // Moonshot puts usage inside the choice.
    const usage = chunk.usage ?? choice?.usage;
    if (usage) reply.usage = neutralUsage(usage, this.#quirks);
    if (!choice) return;
    this.#sawChoice = true;
    if (choice.delta) this.#delta(choice.delta);
    // OpenRouter sends the reason twice, and calls Gemini's malformed replies a stop.
    const { finish_reason: reason, native_finish_reason: native } = choice;
    if (reason && !reply.ending)
      applyStopReason(reply, reason === "stop" && native?.startsWith("MALFORMED_") ? native : reason);
  }

  end(): void {
    if (!this.#sawChoice && this.#quirks.emptyStreamIsOverflow) {
      throw new ProviderError("overflow", "The server sent an empty reply, as it does when the prompt does not fit.");
    }
    if (this.#reply.complete && this.#sawChoice) this.#reply.ending ??= "stop";
    if (this.#refused && this.#reply.ending) this.#reply.ending = "refusal";
    this.#tags.flush();
    if (this.#reasoningDetails.length > 0) this.#reply.begin("thinking").replay = { details: this.#reasoningDetails };
  }

  #delta(delta: Delta): void {
    const reply = this.#reply;
    // Some servers send the same text in two of these.
    const field = REASONING_FIELDS.find((name) => delta[name] && typeof delta[name] === "string");
    const thinking = field && reply.write("thinking", delta[field] ?? "");
    if (thinking) {
      thinking.replay ??= { field };
      this.#tags.disable();
    }
    for (const detail of delta.reasoning_details ?? []) this.#reasoningDetail(detail);
    if (typeof delta.content === "string") this.#tags.push(delta.content);
    else if (delta.content) this.#contentChunks(delta.content, "text");
    if (delta.refusal) this.#refused = Boolean(reply.write("text", delta.refusal));
    for (const call of delta.tool_calls ?? []) this.#call(call);
  }

  /** Mistral sends thinking as chunks inside `content`. */
  #contentChunks(chunks: ContentChunk[], kind: "text" | "thinking"): void {
    for (const { text, thinking } of chunks) {
      if (thinking) this.#contentChunks(thinking, "thinking");
      else this.#reply.write(kind, text ?? "");
    }
  }

  /** OpenRouter streams each record of reasoning in pieces, and wants it back whole. */
  #reasoningDetail(detail: JsonObject): void {
    const last = this.#reasoningDetails.at(-1);
    if (!last || last.type !== detail.type || last.index !== detail.index || "data" in detail) {
      this.#reasoningDetails.push(detail);
      return;
    }
    for (const [key, value] of Object.entries(detail)) {
      last[key] = key === "text" || key === "summary" ? `${last[key] ?? ""}${value ?? ""}` : value || last[key];
    }
  }

  #call(delta: CallDelta): void {
    const { id, index } = delta;
    const name = delta.function?.name ?? "";
    const input = delta.function?.arguments ?? "";
    const text = typeof input === "string" ? input : JSON.stringify(input);
    // Indexes are missing (Gemini), shared (gateways) or changing (LocalAI), so an id outranks them.
    let call = id
      ? this.#callsById.get(id)
      : typeof index === "number"
        ? this.#callsByIndex.get(index)
        : this.#lastCall;
    if (!call && !id && !name) call = this.#lastCall;
    if (!call || (name && startsAnother(call, text))) {
      this.#tags.flush();
      call = this.#reply.begin("tool_call", { id: id ?? "", name });
    }
    if (id) this.#callsById.set(id, call);
    if (typeof index === "number") this.#callsByIndex.set(index, call);
    this.#lastCall = call;
    call.name = name || call.name;
    call.replay = delta.extra_content ?? call.replay;
    this.#reply.append(call, text);
  }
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
