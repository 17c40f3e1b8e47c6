import { createParser } from "eventsource-parser";
import { classifyFailure } from "../classify.ts";
import { ProviderError } from "../provider-error.ts";

/** No real event comes near this; a server that never ends a line must not fill our memory. */
const MAX_EVENT_LENGTH = 64 * 1024 * 1024;
const KEPT_FOR_DIAGNOSIS = 16 * 1024;
const ERROR_BODY = /^[\s[]*\{\s*"(error|type|object)"\s*:\s*(\{|"error"|"[^"]* )/;

/** Finds the `data` of server-sent events in a response's bytes. */
export class EventReader {
  readonly #decoder = new TextDecoder();
  readonly #parser: ReturnType<typeof createParser>;
  /** The lines since the last event that belong to none. */
  #stray = "";
  #streamed = false;
  /** The characters since the last chunk that ended an event. */
  #pending = 0;

  constructor(onData: (data: string) => void) {
    const found = (data: string) => {
      this.#pending = 0;
      onData(data);
    };
    this.#parser = createParser({
      onEvent: ({ data }) => {
        if (!data) return;
        this.#stray = "";
        this.#streamed = true;
        found(data);
      },
      onError: ({ field, value, line = "" }) => {
        // Older llama.cpp builds report a failure in a field of their own.
        if (field === "error") found(`{"error":${value}}`);
        else if (this.#stray.length < KEPT_FOR_DIAGNOSIS) this.#stray += `${line.slice(0, KEPT_FOR_DIAGNOSIS)}\n`;
      },
    });
  }

  /** Returns whether the bytes ended an event. */
  feed(bytes: Uint8Array): boolean {
    const text = this.#decoder.decode(bytes, { stream: true });
    this.#pending += text.length;
    if (this.#pending > MAX_EVENT_LENGTH) throw new ProviderError("other", "The server sent an event of over 64 MB.");
    this.#parser.feed(text);
    return this.#pending === 0;
  }

  /** Throws if the response was not a stream of events, or ended in an error. */
  end(): void {
    // The last event may lack its blank line.
    this.#parser.feed("\n\n");
    const [stray, streamed] = [this.#stray, this.#streamed];
    // Gemini breaks a stream off with a bare error.
    if (ERROR_BODY.test(stray)) throw classifyFailure({ status: streamed ? undefined : 200, body: stray });
    if (streamed || !/^\s*[<{[]/.test(stray)) return;
    const start = stray.trim().slice(0, 80).replace(/\s+/g, " ");
    throw new ProviderError(
      "other",
      `The server did not answer with an event stream; check the base URL. It sent: ${start}`,
      { notServed: start.startsWith("<") },
    );
  }
}
