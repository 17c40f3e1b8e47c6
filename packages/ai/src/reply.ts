import { parseCallInput } from "./call-input.ts";
import type { StreamEvent } from "./contract.ts";
import { type JsonObject, NO_USAGE, type Origin, type ReplyPart, type StopReason, type Usage } from "./messages.ts";
import { ProviderError } from "./provider-error.ts";
import { messageOf } from "./usage-error.ts";

const CUT_OFF = "The reply hit the output limit inside this call, so it was not run. Send less in one call.";
const REFUSED = "The service withheld this reply, so the call was not run.";
const REJECTED = "The service found this call malformed, so it was not run. Send it again, following the schema.";
/** With this many deltas in one chunk, the model is ahead of any reader, and they are joined. */
const BEHIND = 32;
/** In characters: ten times the longest reply that any model is allowed. */
const MAX_SIZE = 16 * 1024 * 1024;
/** What a part counts for by itself, so that empty ones are limited too. */
const PART_SIZE = 64;
const MAX_CALLS = 1000;

/** A part that is still being written. */
export interface Draft {
  readonly index: number;
  kind: ReplyPart["type"];
  /** Text, or the JSON of a call's arguments. */
  readonly text: string;
  id: string;
  name: string;
  replay?: JsonObject;
}

/** `malformed`: the service itself judged the calls to be broken. */
export type Ending = Exclude<StopReason, "aborted" | "tool_use"> | "malformed";

/** Assembles a reply from what a wire decodes, and keeps its events to the contract. */
export class Reply {
  usage: Usage = { ...NO_USAGE };
  /** Why the model stopped. A stream that ends without this was cut short. */
  ending?: Ending;
  /** The wire's terminator has come, so there is no need to wait for the connection to close. */
  complete = false;
  readonly #drafts: Draft[] = [];
  readonly #parts: ReplyPart[] = [];
  readonly #callIds = new Set<string>();
  #size = 0;
  #prose?: Draft;
  #events: StreamEvent[] = [];
  /** The text of each draft, but for `#deltas`. */
  readonly #texts: string[] = [];
  /** What has come for `#growing` since its last event. Joined at once, it leaves no long chain of strings behind. */
  #deltas: string[] = [];
  #growing?: Draft;

  /**
   * Starts a part. It ends the text or thinking before it; calls stay open until the reply ends.
   * A call whose id is missing or taken gets a new one.
   */
  begin(kind: Draft["kind"], call: { id?: string; name?: string } = {}): Draft {
    this.endProse();
    const index = this.#drafts.length;
    const id = kind === "tool_call" ? this.#callId(asText(call.id)) : "";
    const name = asText(call.name);
    const textSoFar = () => {
      this.#flush();
      return this.#texts[index] ?? "";
    };
    const draft = {
      index,
      kind,
      id,
      name,
      get text() {
        return textSoFar();
      },
    };
    this.#grow(PART_SIZE + id.length + name.length);
    this.#drafts.push(draft);
    if (kind !== "tool_call") this.#prose = draft;
    this.#emit(kind === "tool_call" ? { type: "start", index, kind, id, name } : { type: "start", index, kind });
    return draft;
  }

  /** Adds text, or more of the JSON of a call's arguments. */
  append(draft: Draft, text: string): void {
    if (!text) return;
    if (typeof text !== "string") throw damagedEvent();
    // Its part has ended, because a gateway began the next block before this one was over.
    if (draft.kind !== "tool_call" && draft !== this.#prose) {
      this.#texts[draft.index] = draft.text + text;
      return void this.write(draft.kind, text);
    }
    this.#grow(text.length);
    if (draft !== this.#growing) this.#flush();
    this.#growing = draft;
    this.#deltas.push(text);
  }

  /** For wires without blocks: continues the open text or thinking, or starts it. */
  write(kind: "text" | "thinking", text: string): Draft | undefined {
    if (!text) return undefined;
    const draft = this.#prose?.kind === kind ? this.#prose : this.begin(kind);
    this.append(draft, text);
    return draft;
  }

  /** @internal Ends the open text or thinking. `as` is for text that turns out to have been thinking. */
  endProse(as?: "thinking"): void {
    const draft = this.#prose;
    if (!draft || draft.kind === "tool_call") return;
    this.#prose = undefined;
    this.#end(draft, { type: as ?? draft.kind, text: draft.text.toWellFormed() });
  }

  /** @internal */
  finish(origin: Origin): void {
    const { ending } = this;
    if (!ending) throw new ProviderError("transient", "The connection closed before the reply was complete.");
    this.endProse();
    const calls = this.#drafts.filter((draft) => draft.kind === "tool_call");
    // The broken call was withheld, so the text before it would pass for a final answer.
    if (ending === "malformed" && calls.length === 0)
      throw new ProviderError("transient", "The model wrote a call that the service could not read.");
    for (const { replay } of this.#drafts) this.#grow(JSON.stringify(replay ?? "").length);
    for (const draft of calls) {
      const { input, problem } = parseCallInput(draft.text);
      // Some servers close the JSON of a call that they cut off, so that it parses proves nothing.
      const cutOff = ending === "length" && (draft === calls.at(-1) || problem) ? CUT_OFF : undefined;
      const reason = ending === "refusal" ? REFUSED : ending === "malformed" ? REJECTED : (cutOff ?? problem);
      this.#end(draft, {
        type: "tool_call",
        id: draft.id,
        name: asText(draft.name),
        input,
        ...(reason && { problem: reason }),
      });
    }
    // Gemini and local servers say "stop" beside calls, so the calls decide.
    const stopReason = ending === "stop" || ending === "malformed" ? (calls.length ? "tool_use" : "stop") : ending;
    const message = {
      role: "assistant",
      content: this.#parts,
      origin,
      stopReason,
      usage: counted(this.usage),
    } as const;
    this.#emit({ type: "done", message });
  }

  /** @internal */
  takeEvents(): StreamEvent[] {
    this.#flush();
    const events = this.#events;
    this.#events = [];
    return events;
  }

  #flush(): void {
    if (!this.#growing) return;
    const { index, kind } = this.#growing;
    const joined = this.#deltas.join("");
    this.#texts[index] = (this.#texts[index] ?? "") + joined;
    for (const text of this.#deltas.length < BEHIND ? this.#deltas : [joined])
      this.#events.push({ type: "delta", index, kind, text });
    this.#growing = undefined;
    this.#deltas = [];
  }

  #emit(event: StreamEvent): void {
    this.#flush();
    this.#events.push(event);
  }

  #callId(given: string): string {
    if (this.#callIds.size === MAX_CALLS)
      throw new ProviderError("other", `The reply has over ${MAX_CALLS} tool calls.`);
    const id = given && !this.#callIds.has(given) ? given : `call_${Math.random().toString(36).slice(2, 14)}`;
    this.#callIds.add(id);
    return id;
  }

  #grow(size: number): void {
    this.#size += size;
    if (this.#size > MAX_SIZE)
      throw new ProviderError("other", "The reply is over 16 MB long. Set maxTokens to end it sooner.");
  }

  #end({ index, replay }: Draft, part: ReplyPart): void {
    if (replay) part.replay = replay;
    this.#parts[index] = part;
    this.#emit({ type: "end", index, part });
  }
}

export const damagedEvent = () => new ProviderError("transient", "The server sent a damaged event.");

/** What a server sends is stored and sent again, so a wrong type must not get past here. */
function asText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value).toWellFormed() : "";
}

/** Likewise: one count that is no number would spoil every total, and with it the budget. */
function counted({ input, output, cacheRead, cacheWrite, cost }: Usage): Usage {
  const count = (value: unknown) =>
    Number.isSafeInteger(Math.round(Number(value))) ? Math.max(0, Math.round(Number(value))) : 0;
  return {
    input: count(input),
    output: count(output),
    cacheRead: count(cacheRead),
    cacheWrite: count(cacheWrite),
    ...(Number.isFinite(cost) && Number(cost) >= 0 && { cost }),
  };
}

/** The models that have sent a whole reply. */
const ANSWERED = new WeakSet<object>();

/**
 * Turns a wire into a stream that keeps the contract. `read` writes into the reply, and yields whenever
 * it is about to wait for more; whatever it throws becomes the `error` event.
 */
export async function* streamReply(
  source: { readonly info: Origin },
  signal: AbortSignal | undefined,
  read: (reply: Reply) => AsyncIterable<void>,
): AsyncGenerator<StreamEvent> {
  const reply = new Reply();
  let failure: ProviderError | undefined;
  try {
    for await (const _ of read(reply)) for (const event of reply.takeEvents()) yield event;
    yield* reply.takeEvents();
    signal?.throwIfAborted();
    const { provider, wire, model } = source.info;
    reply.finish({ provider, wire, model });
    ANSWERED.add(source);
  } catch (error) {
    if (Object.values(reply.usage).some(Boolean)) yield { type: "usage", usage: counted(reply.usage) };
    signal?.throwIfAborted();
    failure = ProviderError.is(error) ? error : new ProviderError("other", messageOf(error));
    if (failure.notServed && ANSWERED.has(source)) {
      failure = new ProviderError("transient", failure.message, {
        status: failure.status,
        retryAfterMs: failure.retryAfterMs,
      });
    }
  }
  yield* reply.takeEvents();
  if (failure) yield { type: "error", error: failure };
}
