// A client written by hand, so that the server is tested against no code that it is meant to check.
import { crc32 } from "node:zlib";
import { expect, onTestFinished } from "vitest";
import { startServer } from "../src/index.ts";

export const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
export const WIRES = ["chat", "messages", "responses"];

const PATHS = {
  chat: "/chat/completions",
  messages: "/v1/messages",
  responses: "/responses",
  gemini: "/models/MODEL:streamGenerateContent?alt=sse",
  bedrock: "/model/MODEL/converse-stream",
};

export const user = (content) => ({ role: "user", content });

const MINIMAL = {
  chat: { messages: [user("hi")], stream_options: { include_usage: true } },
  messages: { messages: [user("hi")], max_tokens: 4096 },
  responses: { input: [user("hi")], store: false },
  gemini: {
    model: "gemini-4-argon",
    contents: [{ role: "user", parts: [{ text: "hi" }] }],
    generationConfig: { thinkingConfig: { includeThoughts: true } },
  },
  bedrock: { messages: [user([{ text: "hi" }])] },
};

export async function serve(options = {}) {
  const server = await startServer(options);
  onTestFinished(() => server.close());
  return server;
}

/** Posts a minimal valid request, changed by `fields`. A header set to null is left out. */
export function post(server, wire, fields = {}, headers = {}, signal = undefined) {
  const all = Object.entries({ "anthropic-version": "2026-10-21", ...headers }).filter(([, value]) => value !== null);
  const body = typeof fields === "string" ? fields : { model: "mock", stream: true, ...MINIMAL[wire], ...fields };
  const path = fields.path ?? PATHS[wire].replace("MODEL", encodeURIComponent(body.model));
  if (PATHS[wire].includes("MODEL") && body !== fields) for (const key of ["model", "stream", "path"]) delete body[key];
  return fetch(`${server.origin}/any/prefix${path}`, {
    method: "POST",
    headers: all,
    body: typeof body === "string" ? body : JSON.stringify(body),
    signal,
  });
}

export const events = (text) =>
  text
    .split(/\r\n|\r|\n/)
    .filter((line) => line.startsWith("data: {"))
    .map((line) => JSON.parse(line.slice(6)));

function readChat(chunks) {
  const reply = { text: "", thinking: "", calls: [], details: [] };
  let last;
  for (const chunk of chunks) {
    const { delta = {}, finish_reason, usage } = chunk.choices?.[0] ?? {};
    reply.stop = finish_reason ?? reply.stop;
    reply.usage = chunk.usage ?? usage ?? reply.usage;
    if (Array.isArray(delta.content)) reply.thinking += delta.content[0].thinking[0].text;
    else reply.text += delta.content ?? "";
    reply.thinking += delta.reasoning_content || delta.reasoning || delta.reasoning_text || "";
    reply.details.push(...(delta.reasoning_details ?? []));
    for (const { index, id, function: part, extra_content } of delta.tool_calls ?? []) {
      if (id ? id !== last?.id : !last || index !== last.index) {
        last = { index, id, name: part.name, json: "", extra_content };
        reply.calls.push(last);
      }
      last.json += part.arguments ?? "";
    }
  }
  const tagged = /^(?:<think>)?(.*)<\/think>(.*)$/s.exec(reply.text);
  return tagged ? { ...reply, thinking: tagged[1], text: tagged[2] } : reply;
}

function readMessages(all) {
  const reply = { blocks: [], calls: [] };
  for (const { type, index, content_block, delta, message, usage } of all) {
    if (type === "message_start") reply.usage = message.usage;
    if (type === "content_block_start") reply.blocks[index] = content_block;
    if (content_block?.type === "tool_use") reply.calls.push({ ...content_block, json: "" });
    if (type === "content_block_delta") {
      const { type: kind, ...fields } = delta;
      if (kind === "input_json_delta") reply.calls.at(-1).json += delta.partial_json;
      else for (const [key, piece] of Object.entries(fields)) reply.blocks[index][key] += piece;
    }
    if (type === "message_delta") {
      reply.stop = delta.stop_reason;
      for (const [key, count] of Object.entries(usage)) reply.usage[key] = count ?? reply.usage[key];
    }
  }
  const joined = (key) => reply.blocks.map((block) => block[key] ?? "").join("");
  return { ...reply, text: joined("text"), thinking: joined("thinking") };
}

function readResponses(all) {
  const { output, usage, status, incomplete_details } = all.at(-1).response;
  const joined = (type, id) =>
    all
      .filter((event) => event.type === `response.${type}.delta` && (!id || event.item_id === id))
      .map((event) => event.delta)
      .join("");
  return {
    output,
    usage,
    stop: incomplete_details?.reason ?? status,
    text: joined("output_text"),
    thinking: joined("reasoning_summary_text"),
    calls: output
      .filter((item) => item.type === "function_call")
      .map(({ id, call_id, name }) => ({ id: call_id, name, json: joined("function_call_arguments", id) })),
  };
}

function readGemini(chunks) {
  const candidates = chunks.flatMap((chunk) => chunk.candidates ?? []);
  const parts = candidates.flatMap(({ content }) => content.parts);
  const joined = (thought) => parts.map((part) => (part.thought === thought && part.text) || "").join("");
  return {
    parts,
    usage: chunks.at(-1).usageMetadata,
    stop: candidates.at(-1).finishReason,
    text: joined(undefined),
    thinking: joined(true),
    calls: parts.flatMap(({ functionCall: call }) => (call ? { ...call, json: JSON.stringify(call.args) } : [])),
  };
}

function readBedrock(all) {
  const reply = { text: "", thinking: "", calls: [] };
  for (const { start, delta = {}, stopReason = reply.stop, usage } of all) {
    if (start) reply.calls.push({ id: start.toolUse.toolUseId, name: start.toolUse.name, json: "" });
    if (delta.toolUse) reply.calls.at(-1).json += delta.toolUse.input;
    reply.text += delta.text ?? "";
    reply.thinking += delta.reasoningContent?.text ?? "";
    Object.assign(reply, { stop: stopReason, usage, signature: reply.signature ?? delta.reasoningContent?.signature });
  }
  return reply;
}

/** The payloads of binary frames, as server-sent events. */
function unframed(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += bytes.readUInt32BE(at)) {
    const end = at + bytes.readUInt32BE(at) - 4;
    for (const upTo of [at + 8, end]) expect(bytes.readUInt32BE(upTo)).toBe(crc32(bytes.subarray(at, upTo)));
    text += `data: ${bytes.subarray(at + 12 + bytes.readUInt32BE(at + 4), end)}\n\n`;
  }
  return text;
}

const READERS = {
  chat: readChat,
  messages: readMessages,
  responses: readResponses,
  gemini: readGemini,
  bedrock: readBedrock,
};

/** Plays `step` and reads it back. */
export async function ask(server, wire, step, fields = {}, headers = {}) {
  server.play(step);
  const response = await post(server, wire, fields, headers);
  const bytes = Buffer.from(await response.arrayBuffer());
  const raw = wire === "bedrock" && response.ok ? unframed(bytes) : bytes.toString();
  if (!response.ok) throw new Error(`${response.status} ${raw}`);
  return { raw, ...READERS[wire](events(raw)) };
}

/** The name of the rule that a request breaks, or "none". */
export async function verdict(server, wire, fields, headers = {}) {
  if (server.remaining === 0) server.play("ok");
  const response = await post(server, wire, fields, headers);
  await response.text();
  return response.ok ? "none" : server.requests.at(-1).rule;
}
