import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { collect } from "#test-support";
import { model } from "../src/index.ts";

export const WIRES = ["chat", "messages", "responses"];

export const modelAt = (server, wire, { quirks, name = "test", ...options } = {}) =>
  model({ name, wire, baseUrl: server.origin, quirks }, { model: "mock", contextWindow: 200_000, ...options });

export const user = (text) => ({ role: "user", content: [{ type: "text", text }] });

export const resultsFor = (reply, text = "ok") =>
  reply.content
    .filter((part) => part.type === "tool_call")
    .map(({ id, name }) => ({ role: "tool", callId: id, name, content: [{ type: "text", text }], isError: false }));

export const tool = (name, parameters = { type: "object", properties: { path: { type: "string" } } }) => ({
  name,
  description: `The ${name} tool.`,
  parameters,
});

export const eventsOf = (model, request = {}) => collect(model.stream({ messages: [user("hi")], ...request }));

export async function ask(model, request) {
  const last = (await eventsOf(model, request)).at(-1);
  if (last.type === "error") throw last.error;
  return last.message;
}

export const errorOf = async (model, request) => (await eventsOf(model, request)).at(-1).error;

/** A reply without what differs between wires and runs. */
export const gist = ({ content }) =>
  content
    .filter((part) => part.type === "tool_call" || part.text)
    .map((part) => (part.type === "tool_call" ? [part.name, part.input] : [part.type, part.text.trim()]));

export const sse = (...events) =>
  events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("");

export const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

/** A loopback server for what the scripted one cannot do. */
export async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(server, { origin: `http://127.0.0.1:${server.address().port}` });
}
