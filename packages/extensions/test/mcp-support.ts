import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { fixture } from "./mcp-fixture.mjs";

export const FIXTURE = join(import.meta.dirname, "mcp-fixture.mjs");

/** The fixture, as a config declares it. */
export const program = (options = {}, env = {}) => ({
  command: process.execPath,
  args: [FIXTURE],
  env: { FIXTURE: JSON.stringify(options), ...env },
});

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
  const server = createServer(async (request, response) => {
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
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, sessions, requests, stop };
}
