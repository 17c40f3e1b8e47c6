import { parseCallInput } from "./call-input.ts";
import type { StreamEvent } from "./contract.ts";
import { type JsonObject, NO_USAGE, type Origin, type ReplyPart, type StopReason, type Usage } from "./messages.ts";
import { ProviderError } from "./provider-error.ts";

const CUT_OFF = "The reply hit the output limit inside this call, so it was not run. Send less in one call.";
const REFUSED = "The service withheld this reply, so the call was not run.";
const REJECTED = "The service found this call malformed, so it was not run. Send it again, following the schema.";
/** With this many events in one chunk, the model is ahead of any reader, and further deltas are joined. */
const BEHIND = 32;

/** A part that is still being written. */
export interface Draft {
  readonly index: number;
  kind: ReplyPart["type"];
  /** Text, or the JSON of a call's arguments. */
  text: string;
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
  /** The wire's terminator has come; there is no need to wait for the connection to close. */
  complete = false;
  readonly #drafts: Draft[] = [];
  readonly #parts: ReplyPart[] = [];
  #prose?: Draft;
  #events: StreamEvent[] = [];

  /** Starts a part. It ends the text or thinking before it; calls stay open until the reply ends. */
  begin(kind: Draft["kind"], { id = "", name = "" } = {}): Draft {
    this.endProse();
    const index = this.#drafts.length;
    const draft = { index, kind, text: "", id, name };
    this.#drafts.push(draft);
    if (kind === "tool_call") draft.id ||= `call_${Math.random().toString(36).slice(2, 14)}`;
    else this.#prose = draft;
    this.#events.push(
      kind === "tool_call" ? { type: "start", index, kind, id: draft.id, name } : { type: "start", index, kind },
    );
    return draft;
  }

  append(draft: Draft, text: string): void {
    if (!text) return;
    draft.text += text;
    const last = this.#events.length >= BEHIND ? this.#events.at(-1) : undefined;
    if (last?.type === "delta" && last.index === draft.index) last.text += text;
    else this.#events.push({ type: "delta", index: draft.index, kind: draft.kind, text });
  }

  /** For wires without blocks: continues the open text or thinking, or starts it. */
  write(kind: "text" | "thinking", text: string): Draft | undefined {
    if (!text) return undefined;
    const draft = this.#prose?.kind === kind ? this.#prose : this.begin(kind);
    this.append(draft, text);
    return draft;
  }

  /** Ends the open text or thinking. `as` corrects its kind, for text that turns out to have been thinking. */
  endProse(as?: "thinking"): void {
    const draft = this.#prose;
    if (!draft || draft.kind === "tool_call") return;
    this.#prose = undefined;
    this.#end(draft, { type: as ?? draft.kind, text: draft.text.toWellFormed() });
  }

  finish(origin: Origin): void {
    const { ending } = this;
    if (!ending) throw new ProviderError("transient", "The connection closed before the reply was complete.");
    this.endProse();
    const calls = this.#drafts.filter((draft) => draft.kind === "tool_call");
    for (const draft of calls) {
      const { input, problem } = parseCallInput(draft.text);
      // Some servers close the JSON of a call that they cut off, so that it parses proves nothing.
      const cutOff = ending === "length" && (draft === calls.at(-1) || problem) ? CUT_OFF : undefined;
      const reason = ending === "refusal" ? REFUSED : ending === "malformed" ? REJECTED : (cutOff ?? problem);
      this.#end(draft, {
        type: "tool_call",
        id: draft.id,
        name: draft.name,
        input,
        ...(reason && { problem: reason }),
      });
    }
    // Gemini and local servers say "stop" beside calls, so the calls decide.
    const stopReason = ending === "stop" || ending === "malformed" ? (calls.length ? "tool_use" : "stop") : ending;
    const message = { role: "assistant", content: this.#parts, origin, stopReason, usage: this.usage } as const;
    this.#events.push({ type: "done", message });
  }

  takeEvents(): StreamEvent[] {
    const events = this.#events;
    this.#events = [];
    return events;
  }

  #end({ index, replay }: Draft, part: ReplyPart): void {
    if (replay) part.replay = replay;
    this.#parts[index] = part;
    this.#events.push({ type: "end", index, part });
  }
}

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
  } catch (error) {
    if (Object.values(reply.usage).some(Boolean)) yield { type: "usage", usage: reply.usage };
    signal?.throwIfAborted();
    failure = ProviderError.is(error)
      ? error
      : new ProviderError("other", error instanceof Error ? error.message : String(error));
  }
  yield* reply.takeEvents();
  if (failure) yield { type: "error", error: failure };
}
