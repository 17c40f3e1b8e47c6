import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { classifyFailure } from "../classify.ts";
import { jsonNestsDeeperThan } from "../depth.ts";
import { connectionError } from "../http/transport.ts";
import { ProviderError } from "../provider-error.ts";
import { damagedEvent, type Reply } from "../reply.ts";

/** An event may quote a call's arguments or a tool's schema, so it gets more room than those. */
const MAX_DEPTH = 256;
const DRAIN_MS = 1000;

/**
 * Hands `decode` the JSON object of each server-sent event, and yields after each chunk of bytes. It ends with the
 * response, at `[DONE]`, or once `reply.complete` is set, and closes the response. `peer` names the server in errors.
 */
export async function* decodeEvents<Event>(
  response: IncomingMessage,
  reply: Reply,
  decode: (event: Event) => void,
  peer = "the server",
): AsyncGenerator<void> {
  try {
    for await (const batch of readEventData(chunksOf(response, reply, peer))) {
      for (const data of batch) if (!reply.complete) take(data, reply, decode);
      if (reply.complete) break;
      yield;
    }
  } finally {
    // A finished response gets a moment to close by itself, so that its socket can be used again.
    if (reply.complete) setTimeout(() => response.destroy(), DRAIN_MS).unref();
    else response.destroy();
    response.resume();
  }
}

async function* chunksOf(response: IncomingMessage, reply: Reply, peer: string): AsyncGenerator<Uint8Array> {
  try {
    yield* response.iterator({ destroyOnReturn: false });
  } catch (error) {
    // Proxies may drop the connection early; the reply is complete once it has a stop reason.
    if (!reply.ending) throw connectionError(error, peer);
  }
}

/** Text that is not JSON is a keep-alive, unless it began as JSON: then part of the reply is lost. */
function take<Event>(data: string, reply: Reply, decode: (event: Event) => void): void {
  if (data[0] !== "{" && !data.trimStart().startsWith("{")) {
    reply.complete = data.startsWith("[DONE]");
    return;
  }
  if (jsonNestsDeeperThan(MAX_DEPTH, data))
    throw new ProviderError("other", `The server sent an event that is nested more than ${MAX_DEPTH} levels deep.`);
  try {
    decode(JSON.parse(data));
  } catch (error) {
    // The decoders trust the wire's types, so a `TypeError` is a field of another shape.
    if (!(error instanceof SyntaxError || error instanceof TypeError)) throw error;
    if (!reply.ending) throw damagedEvent();
  }
}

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
