import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer, json } from "node:stream/consumers";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { onTestFinished, vi } from "vitest";
import { fixture } from "./mcp-fixture.mjs";
import { sdkServer } from "./mcp-sdk-server.mjs";

export const FIXTURE = join(import.meta.dirname, "mcp-fixture.mjs");

/** The fixture, as a config declares it. */
export const program = (options = {}, env = {}) => ({
  command: process.execPath,
  args: [FIXTURE],
  env: { FIXTURE: JSON.stringify(options), ...env },
});

/** The server on the official SDK, as a config declares it. */
export const sdkProgram = (...args) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, "mcp-sdk-server.mjs"), ...args],
});

/** The input of its tool `ask`. */
export const form = (properties, required = []) => ({
  message: "Tell me more.",
  requestedSchema: { type: "object", properties, required },
});

/** A model's call that makes that server ask for a city, and the file that declares the server as `trips`. */
export const ASKS_CITY = { calls: [{ name: "mcp__trips__ask", input: form({ city: { type: "string" } }) }] };
export const tripsAt = ({ url }) => ({ ".config/pi2/mcp_servers.yaml": `trips: { url: "${url}" }` });
export const answerOf = (city) => JSON.stringify({ action: "accept", content: { city } });

export const until = (condition) => vi.waitUntil(condition, { timeout: 25_000, interval: 20 });

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // A container may have nobody to reap an orphan.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** The fixture over streamable HTTP. `intercept` may answer a request in its place, and then returns true. */
export async function remote(options = {}, intercept = (_request, _response) => false) {
  const sessions = new Map();
  const requests = [];
  const server = await listen(async (request, response) => {
    requests.push(request);
    if (intercept(request, response)) return;
    if (request.method !== "POST") return response.writeHead(405).end();
    const message = await json(request);
    const id = request.headers["mcp-session-id"] ?? String(requests.length);
    if (message.method === "initialize") sessions.set(id, fixture(options));
    if (!sessions.has(id)) return response.writeHead(404).end();
    response.writeHead(message.id === undefined ? 202 : 200, {
      "content-type": "text/event-stream",
      "mcp-session-id": id,
    });
    await sessions.get(id)(message, (line) => response.write(`data: ${line}\n\n`));
    response.end();
  });
  return { ...server, sessions, requests };
}

/** The server on the official SDK, over HTTP. With `legacy: "stateless"` it has the older revisions too. */
export async function sdkRemote({ legacy = "reject" } = {}, intercept = (_request, _response) => false) {
  const handler = createMcpHandler(() => sdkServer(state), { legacy });
  const state = { announce: () => handler.notify.toolsChanged() };
  const requests = [];
  const server = await listen(async (request, response) => {
    requests.push(request);
    if (await intercept(request, response)) return;
    const { method, headers } = request;
    const left = new AbortController();
    response.on("close", () => left.abort());
    const body = method === "POST" ? await buffer(request) : undefined;
    const answer = await handler.fetch(new Request(server.url, { method, headers, body, signal: left.signal }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  });
  return { ...server, state, requests };
}

export async function listen(handle) {
  const server = createServer((request, response) => handle(request, response).catch(() => response.destroy()));
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: `${origin}/mcp`, stop, cut: () => server.closeAllConnections() };
}
