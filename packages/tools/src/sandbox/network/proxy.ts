// An HTTP proxy: the one way out of a sandbox. It connects only where its gate says, and never looks inside TLS.
import { once } from "node:events";
import * as http from "node:http";
import { connect, type LookupFunction, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";

/** The addresses that were checked, or the user's own proxy. */
export type Route = { addresses: string[] } | { upstream: URL } | { refusal: string };

interface ProxyOptions {
  route(target: URL): Promise<Route>;
  /** Accepts a connection that is meant for pi2 itself. False if the name is not one of ours. */
  claim(name: string, socket: Duplex): boolean;
}

const ESTABLISHED = "HTTP/1.1 200 Connection established\r\n\r\n";
const HOP_BY_HOP = /^(proxy-.*|connection|keep-alive|host)$/i;

export const portOf = (url: URL) => Number(url.port || (url.protocol === "https:" ? 443 : 80));
const bare = ({ hostname }: URL) => hostname.replace(/^\[|\]$/g, "");

export function createProxy({ route, claim }: ProxyOptions): http.Server {
  // A request may wait for the user's answer, and an upload may be slow.
  const server = http.createServer({ requestTimeout: 0 }, (request, response) => {
    forward(request, response, route).catch((error: unknown) => fail(response, 502, messageOf(error)));
  });
  return server.on("connect", async ({ url = "" }, client, head) => {
    client.on("error", () => {});
    if (head.length > 0) client.unshift(head);
    if (claim(url, client)) return;
    try {
      const target = /^[^/@?#\\]+:\d+$/.test(url) ? orNothing(() => new URL(`https://${url}`)) : undefined;
      const way = target ? await route(target) : { refusal: "That is no host and port." };
      if (!target || "refusal" in way) return void client.end(rawFailure(403, "refusal" in way ? way.refusal : ""));
      const remote = "upstream" in way ? await tunnelThrough(way.upstream, target) : await dial(target, way.addresses);
      client.write(ESTABLISHED);
      join(client, remote.unref());
    } catch (error) {
      client.end(rawFailure(502, messageOf(error)));
    }
  });
}

/** Passes bytes both ways. One side may stop sending and still receive. */
export function join(one: Duplex, other: Duplex): void {
  for (const [from, to] of [[one, other] as const, [other, one] as const]) {
    if (from.destroyed) to.destroy();
    from.on("error", () => to.destroy()).on("close", () => from.readableEnded || to.destroy());
    from.pipe(to);
  }
}

/** So that the name is not resolved a second time, to something else. */
function fixedLookup(addresses: string[]): LookupFunction {
  const all = addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
  return (_host, options, done) => (options.all ? done(null, all) : done(null, all[0]?.address ?? "", all[0]?.family));
}

export async function dial(target: URL, addresses: string[]): Promise<Socket> {
  const socket = connect({
    host: bare(target),
    port: portOf(target),
    lookup: fixedLookup(addresses),
    allowHalfOpen: true,
  });
  await once(socket, "connect");
  return socket;
}

async function requestTo(upstream: URL, options: http.RequestOptions): Promise<http.ClientRequest> {
  const { request } = upstream.protocol === "https:" ? await import("node:https") : http;
  const login = Buffer.from(`${decodeURIComponent(upstream.username)}:${decodeURIComponent(upstream.password)}`);
  const credentials = upstream.username ? { "proxy-authorization": `Basic ${login.toString("base64")}` } : {};
  const headers = { ...options.headers, ...credentials };
  return request({ ...options, headers, host: bare(upstream), port: portOf(upstream), agent: false });
}

async function tunnelThrough(upstream: URL, target: URL): Promise<Socket> {
  const path = `${target.hostname}:${portOf(target)}`;
  const request = await requestTo(upstream, { method: "CONNECT", path, headers: { host: path } });
  const [{ statusCode }, socket, head] = (await once(request.end(), "connect")) as [
    http.IncomingMessage,
    Socket,
    Buffer,
  ];
  if (head.length > 0) socket.unshift(head);
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`Your proxy answered ${statusCode}.`);
}

async function forward(request: http.IncomingMessage, response: http.ServerResponse, route: ProxyOptions["route"]) {
  const target = orNothing(() => new URL(request.url ?? ""));
  if (target?.protocol !== "http:") return fail(response, 400, "Give an http:// URL, or use CONNECT.");
  const way = await route(target);
  if ("refusal" in way) return fail(response, 403, way.refusal);

  const passed = (headers: http.IncomingHttpHeaders) =>
    Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
  // The host that was judged, and not one that a header names.
  const options = { method: request.method, headers: { ...passed(request.headers), host: target.host } };
  const path = target.pathname + target.search;
  const socket = "addresses" in way ? await dial(target, way.addresses) : undefined;
  const outgoing =
    "upstream" in way
      ? await requestTo(way.upstream, { ...options, path: target.origin + path })
      : http.request({ ...options, path, createConnection: () => socket });
  response.on("close", () => outgoing.destroy());
  outgoing.on("error", (error) => fail(response, 502, error.message));
  outgoing.on("response", (reply) => {
    response.writeHead(Math.max(reply.statusCode ?? 502, 200), passed(reply.headers));
    reply.on("error", () => response.destroy()).pipe(response);
  });
  request.pipe(outgoing);
}

const inHeader = (text: string) => text.replace(/[^ -~]/g, " ");

function fail(response: http.ServerResponse, status: number, reason: string): void {
  if (response.headersSent) response.destroy();
  else
    response.writeHead(status, { "x-proxy-error": inHeader(reason), "content-type": "text/plain" }).end(`${reason}\n`);
}

const rawFailure = (status: number, reason: string) =>
  `HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\nX-Proxy-Error: ${inHeader(reason)}\r\nContent-Length: 0\r\n\r\n`;
