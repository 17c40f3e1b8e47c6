import { type Static, Type } from "@pi2/agent-core";
import { type Environment, Transport, untilAborted } from "@pi2/ai";
import type { Resolver } from "@pi2/ai/internal/addresses";
import { checkedLookup } from "../checked-lookup.ts";

/** For a file or a body, each way. */
export const MAX_BYTES = 4 * 2 ** 20;
const TIMEOUT_MS = 30_000;

export const tooLarge = (what: string) => new Error(`${what} is over the limit of ${MAX_BYTES / 2 ** 20} MB.`);

export const Request = Type.Object(
  {
    url: Type.String(),
    method: Type.Optional(
      Type.String({ pattern: "^(GET|HEAD|POST|PUT|PATCH|DELETE|get|head|post|put|patch|delete)$" }),
    ),
    headers: Type.Optional(Type.Object({}, { additionalProperties: Type.String() })),
    body: Type.Optional(Type.String()),
  },
  { additionalProperties: false },
);
type Request = Static<typeof Request>;

/** Throws for a request that could reach a host other than the one in its address. */
export function addressOf({ url, headers = {}, body = "" }: Request): URL {
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol)) throw new Error("fetch: the url must start with http or https.");
  const ours = Object.keys(headers).find((name) => /^(host|content-length|transfer-encoding|upgrade)$/i.test(name));
  if (ours) throw new Error(`fetch: the header ${ours} cannot be set.`);
  if (Buffer.byteLength(body) > MAX_BYTES) throw tooLarge("The body");
  return address;
}

/** Follows no redirect: that is a new request, to be judged by itself. */
export async function fetchText(request: Request, env: Environment, signal: AbortSignal, resolve?: Resolver) {
  const { method = "GET", body } = request;
  const headers = { ...request.headers, ...(body && { "content-length": String(Buffer.byteLength(body)) }) };
  const address = addressOf(request);
  const deadline = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const options = { method, headers, body, signal: AbortSignal.any([signal, deadline]) };
    const lookup = await untilAborted(checkedLookup(address, env, resolve), options.signal);
    const response = await new Transport(env).open(address, { ...options, lookup });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response) {
      size += chunk.length;
      if (size > MAX_BYTES) throw tooLarge("The response");
      chunks.push(chunk);
    }
    return { status: response.statusCode, headers: response.headers, text: Buffer.concat(chunks).toString() };
  } catch (error) {
    throw deadline.aborted ? new Error(`${address.host} did not answer within ${TIMEOUT_MS / 1000} s.`) : error;
  }
}
