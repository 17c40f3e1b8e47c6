import { createParser } from "eventsource-parser";
import { classifyFailure } from "../classify.ts";
import { ProviderError } from "../provider-error.ts";

/** No real event comes near this; a server that never ends a line must not fill our memory. */
const MAX_EVENT_LENGTH = 64 * 1024 * 1024;
const KEPT_FOR_DIAGNOSIS = 4096;

/** The `data` of server-sent events, a batch for each chunk of bytes. */
export async function* readEventData(body: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  const batch: string[] = [];
  const parser = createParser({
    onEvent: ({ data }) => data && batch.push(data),
    onError: ({ field, value }) => {
      // Older llama.cpp builds report a failure in a field of their own.
      if (field === "error") batch.push(`{"error":${value}}`);
    },
  });
  let start: string | undefined = "";
  let pending = 0;

  for await (const bytes of body) {
    const text = decoder.decode(bytes, { stream: true });
    parser.feed(text);
    if (start !== undefined && start.length < KEPT_FOR_DIAGNOSIS) start += text;
    pending += text.length;
    if (pending > MAX_EVENT_LENGTH) throw new ProviderError("other", "The server sent an event of over 64 MB.");
    if (batch.length === 0) continue;
    start = undefined;
    pending = 0;
    yield batch.splice(0);
  }
  // The last event may lack its blank line.
  parser.feed("\n\n");
  if (batch.length > 0) yield batch;
  else if (start && /^\s*[<{[]/.test(start)) throw notAStream(start);
}

function notAStream(body: string): ProviderError {
  if (/^[\s[]*\{\s*"(error|type|object)"\s*:\s*(\{|"error"|"[^"]* )/.test(body))
    return classifyFailure({ status: 200, body });
  const start = body.trim().slice(0, 80).replace(/\s+/g, " ");
  return new ProviderError(
    "other",
    `The server did not answer with an event stream; check the base URL. It sent: ${start}`,
  );
}
