import { createParser } from "eventsource-parser";
import { classifyFailure } from "../classify.ts";
import { ProviderError } from "../provider-error.ts";

/** No real event comes near this; a server that never ends a line must not fill our memory. */
const MAX_EVENT_LENGTH = 64 * 1024 * 1024;
const KEPT_FOR_DIAGNOSIS = 16 * 1024;
const ERROR_BODY = /^[\s[]*\{\s*"(error|type|object)"\s*:\s*(\{|"error"|"[^"]* )/;

/** The `data` of server-sent events, a batch for each chunk of bytes. */
export async function* readEventData(body: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  const batch: string[] = [];
  /** The lines since the last event that belong to none. */
  let stray = "";
  let streamed = false;
  let pending = 0;
  const parser = createParser({
    onEvent({ data }) {
      if (!data) return;
      batch.push(data);
      stray = "";
      streamed = true;
    },
    onError({ field, value, line = "" }) {
      // Older llama.cpp builds report a failure in a field of their own.
      if (field === "error") batch.push(`{"error":${value}}`);
      else if (stray.length < KEPT_FOR_DIAGNOSIS) stray += `${line.slice(0, KEPT_FOR_DIAGNOSIS)}\n`;
    },
  });

  for await (const bytes of body) {
    const text = decoder.decode(bytes, { stream: true });
    parser.feed(text);
    pending += text.length;
    if (pending > MAX_EVENT_LENGTH) throw new ProviderError("other", "The server sent an event of over 64 MB.");
    if (batch.length === 0) continue;
    pending = 0;
    yield batch.splice(0);
  }
  // The last event may lack its blank line.
  parser.feed("\n\n");
  if (batch.length > 0) yield batch;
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
