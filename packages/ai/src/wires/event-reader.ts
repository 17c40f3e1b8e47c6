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
  readonly #found: string[] = [];
  /** The lines since the last event that belong to none. */
  #stray = "";
  #streamed = false;
  /** The characters since the last chunk that ended an event. */
  #pending = 0;
  readonly #parser = createParser({
    onEvent: ({ data }) => {
      if (!data) return;
      this.#found.push(data);
      this.#stray = "";
      this.#streamed = true;
    },
    onError: ({ field, value, line = "" }) => {
      // Older llama.cpp builds report a failure in a field of their own.
      if (field === "error") this.#found.push(`{"error":${value}}`);
      else if (this.#stray.length < KEPT_FOR_DIAGNOSIS) this.#stray += `${line.slice(0, KEPT_FOR_DIAGNOSIS)}\n`;
    },
  });

  /** The events that these bytes end. Without bytes the response is over, and its last event needs no blank line. */
  read(bytes?: Uint8Array): string[] {
    const text = bytes ? this.#decoder.decode(bytes, { stream: true }) : "\n\n";
    this.#parser.feed(text);
    this.#pending += text.length;
    if (this.#pending > MAX_EVENT_LENGTH) throw new ProviderError("other", "The server sent an event of over 64 MB.");
    if (this.#found.length > 0) this.#pending = 0;
    return this.#found.splice(0);
  }

  /** Throws if the response was not a stream of events, or ended in an error. */
  checkEnd(): void {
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
