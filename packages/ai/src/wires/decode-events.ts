import type { IncomingMessage } from "node:http";
import { jsonNestsDeeperThan } from "../depth.ts";
import { connectionError } from "../http/transport.ts";
import { ProviderError } from "../provider-error.ts";
import { damagedEvent, type Reply } from "../reply.ts";
import { EventReader } from "./event-reader.ts";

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
  const reader = new EventReader();
  const chunks = response.iterator({ destroyOnReturn: false });
  const broken = (error: unknown) => {
    // Proxies may drop the connection early; the reply is complete once it has a stop reason.
    if (!reply.ending) throw connectionError(error, peer);
    return { value: undefined };
  };
  try {
    for (;;) {
      const { value: bytes } = await chunks.next().catch(broken);
      const batch = reader.read(bytes);
      for (const data of batch) if (!reply.complete) take(data, reply, decode);
      if (reply.complete) return;
      if (batch.length > 0) yield;
      if (!bytes) return reader.checkEnd();
    }
  } finally {
    await chunks.return?.();
    // A finished response gets a moment to close by itself, so that its socket can be used again.
    if (reply.complete) setTimeout(() => response.destroy(), DRAIN_MS).unref();
    else response.destroy();
    response.resume();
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
