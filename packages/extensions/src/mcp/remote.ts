import { setMaxListeners } from "node:events";
import type { IncomingMessage } from "node:http";
import {
  type FetchLike,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { type Environment, Transport as Http } from "@pi2/ai";
import { MAX_MESSAGE_BYTES, type RemoteSpec, TOO_LARGE } from "./contract.ts";

const WITHOUT_BODY = [204, 205, 304];
/** In a stream, a blank line. A message can have any number of other lines. */
const MESSAGE_END = /\n[\r\n]|\r\r/;

export function remoteTransport(spec: RemoteSpec, fetch: FetchLike): Transport {
  const options = { requestInit: { headers: spec.headers }, fetch };
  return new (spec.transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(
    new URL(spec.url),
    options,
  );
}

/** Node's own fetch would end a quiet stream after 300 s, ignore proxies, and read a body of any size. */
export function boundedFetch(
  env: Environment,
  onBroken: (reason: string) => void,
  { maxBytes = MAX_MESSAGE_BYTES, streams = true } = {},
): FetchLike {
  const http = new Http(env, 0);

  async function* chunksOf(response: IncomingMessage): AsyncGenerator<Uint8Array> {
    const isStream = streams && response.headers["content-type"]?.startsWith("text/event-stream");
    let [size, last] = [0, ""];
    for await (const chunk of response as AsyncIterable<Buffer>) {
      const text = isStream ? last + chunk.toString("latin1") : "";
      size = MESSAGE_END.test(text) ? 0 : size + chunk.length;
      last = text.slice(-1);
      if (size > maxBytes) return onBroken(TOO_LARGE);
      yield chunk;
    }
  }

  return async (url, { method, headers, body, signal } = {}) => {
    // All the requests of a connection listen to one signal.
    if (signal) setMaxListeners(0, signal);
    const response = await http.open(new URL(url), {
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body?.toString(),
      signal: signal ?? undefined,
    });
    const { statusCode: status = 500 } = response;
    // What the SDK does not read would otherwise hold its socket.
    const unread = WITHOUT_BODY.includes(status) || status === 202;
    if (unread) response.resume();
    return new Response(unread ? null : chunksOf(response), {
      status,
      headers: Object.entries(response.headers).map(([name, value]) => [name, String(value)]),
    });
  };
}
