import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { FAILURES, ODDITIES } from "../src/index.ts";
import { ask, events, post, serve, user, WIRES } from "./client.ts";

const REPLY = {
  thinking: "Hm, 好.",
  text: "Looking 😀 now.",
  calls: [{ name: "read", input: { path: "é.txt" } }, { name: "list" }],
  usage: { input: 10, output: 7, cacheRead: 200, cacheWrite: 30, reasoning: 4 },
  chunk: 3,
};

const meaning = ({ thinking, text, calls }) => ({
  thinking,
  text,
  calls: calls.map(({ name, json }) => ({ name, input: JSON.parse(json || "{}") })),
});
const MEANING = { thinking: REPLY.thinking, text: REPLY.text, calls: [REPLY.calls[0], { name: "list", input: {} }] };

// Ids and signatures are random, so they would make any two streams differ.
const shape = (raw) => raw.replace(/"(\w+_|chatcmpl-)?[\w+/=]{24,}"/g, '"*"');

describe("oddities", () => {
  const pairs = Object.entries(ODDITIES).flatMap(([name, wires]) => wires.map((wire) => [name, wire]));
  // These two show only in how the bytes arrive and in a failure; each has its own test below.
  const unseen = ["splitBytes", "failedResponse"];

  test.each(pairs)("%s changes the encoding on %s, and not the reply", async (name, wire) => {
    const server = await serve();
    const plain = await ask(server, wire, REPLY);
    const odd = await ask(server, wire, { ...REPLY, oddities: [name] });
    expect([meaning(plain), meaning(odd)]).toEqual([MEANING, MEANING]);
    expect(shape(odd.raw) === shape(plain.raw)).toBe(unseen.includes(name));
  });

  test("splitBytes cuts inside a character and inside CRLF", async () => {
    const server = await serve({ script: [{ text: "😀", oddities: ["splitBytes", "crlf"] }] });
    const ends = await new Promise((resolve) => {
      const seen = [];
      request(`${server.url}/chat/completions`, { method: "POST" }, (response) =>
        response.on("data", (piece) => seen.push(piece.at(-1))).on("end", () => resolve(seen)),
      ).end(JSON.stringify({ model: "mock", stream: true, messages: [user("hi")] }));
    });
    expect(ends).toEqual(expect.arrayContaining([0xf0, 0x0d]));
  });
});

test.each(["deepseek", "gemini", "mistral", "openrouter", "ollama", "llamacpp"])(
  "%s's dialect of Chat carries the same reply",
  async (service) => {
    const reply = await ask(await serve({ service }), "chat", REPLY, { stream_options: undefined });
    expect(meaning(reply)).toEqual(MEANING);
  },
);

// biome-ignore format: one row a case
test.each([
  ["chat", "generic", { prompt_tokens: 240, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 200, cache_write_tokens: 30 } }],
  ["chat", "deepseek", { prompt_tokens: 240, prompt_cache_hit_tokens: 200, prompt_cache_miss_tokens: 40 }],
  ["chat", "grok", { completion_tokens: 3, completion_tokens_details: { reasoning_tokens: 4 }, total_tokens: 247 }],
  ["messages", "generic", { input_tokens: 10, output_tokens: 7, cache_read_input_tokens: 200, cache_creation_input_tokens: 30 }],
  ["gemini", "generic", { promptTokenCount: 240, cachedContentTokenCount: 200, candidatesTokenCount: 3, thoughtsTokenCount: 4 }],
  ["bedrock", "generic", { inputTokens: 10, outputTokens: 7, cacheReadInputTokens: 200, cacheWriteInputTokens: 30 }],
  ["responses", "generic", { input_tokens: 240, output_tokens: 7, input_tokens_details: { cached_tokens: 200, cache_write_tokens: 30 } }],
])("usage on %s as %s reports it", async (wire, service, usage) => {
  expect((await ask(await serve({ service }), wire, REPLY)).usage).toMatchObject(usage);
});

test("Chat reports usage only when asked, and by default estimates it", async () => {
  const server = await serve();
  expect((await ask(server, "chat", "hi", { stream_options: undefined })).usage).toBeUndefined();
  const { usage } = await ask(server, "chat", "12345678");
  expect(usage).toMatchObject({ prompt_tokens: Math.ceil(server.requests[1].bytes / 4), completion_tokens: 2 });
});

test.each([
  ["chat", ["stop", "tool_calls", "length", "content_filter", "own"]],
  ["messages", ["end_turn", "tool_use", "max_tokens", "refusal", "own"]],
  ["responses", ["completed", "completed", "max_output_tokens", "content_filter", "own"]],
  ["gemini", ["STOP", "STOP", "MAX_TOKENS", "SAFETY", "own"]],
  ["bedrock", ["end_turn", "tool_use", "max_tokens", "content_filtered", "own"]],
])("stop reasons on %s", async (wire, expected) => {
  const server = await serve();
  const stops = [];
  for (const step of ["hi", REPLY, { stop: "length" }, { stop: "refusal" }, { stop: "own" }]) {
    stops.push((await ask(server, wire, step)).stop);
  }
  expect(stops).toEqual(expected);
});

describe.each(WIRES)("on %s", (wire) => {
  const broken = async (frames, how, signal) => {
    const server = await serve({ script: [{ ...REPLY, breakAfter: { frames, how } }] });
    return { server, response: await post(server, wire, {}, {}, signal) };
  };
  const count = (raw) => raw.split("\n\n").length - 1;

  test("a stream ends after a number of frames, from either end", async () => {
    const whole = count((await ask(await serve(), wire, REPLY)).raw);
    expect(count(await (await broken(3, "eof")).response.text())).toBe(3);
    expect(count(await (await broken(-2, "eof")).response.text())).toBe(whole - 2);
  });

  test("a reset comes after the frames", async () => {
    const reader = (await broken(2, "reset")).response.body.getReader();
    expect(count(Buffer.from((await reader.read()).value).toString())).toBe(2);
    await expect(reader.read()).rejects.toThrow("terminated");
  });

  test("a hung stream stays open until the client leaves", async () => {
    const abort = new AbortController();
    const { server } = await broken(0, "hang", abort.signal);
    const state = (ms) =>
      Promise.race([server.requests[0].closed.then(() => "closed"), new Promise((go) => setTimeout(go, ms, "open"))]);
    expect(await state(100)).toBe("open");
    abort.abort();
    expect(await state(5000)).toBe("closed");
  });

  test("raw arguments and ids go out as given", async () => {
    const { calls } = await ask(await serve(), wire, { calls: [{ name: "x", id: "mine", rawInput: '{"a":' }] });
    expect(calls).toMatchObject([{ id: "mine", json: '{"a":' }]);
  });

  test("100,000 deltas answer a 2 MB request quickly", async () => {
    const history = Array.from({ length: 2000 }, () => user("x".repeat(1000)));
    const before = process.cpuUsage();
    const fields = { [wire === "responses" ? "input" : "messages"]: history };
    const { text } = await ask(await serve(), wire, { thinking: "t", text: "y".repeat(100_000), chunk: 1 }, fields);
    expect(text).toHaveLength(100_000);
    // The processor's time, which a busy machine does not stretch.
    expect(process.cpuUsage(before).user / 1000).toBeLessThan(10_000);
  });
});

// biome-ignore format: one row a case
test.each([
  ["chat", "gemini.overloaded", [], { error: { code: 503, status: "UNAVAILABLE" } }],
  ["chat", "lmstudio.exceeded", [], { error: "Context size has been exceeded." }],
  ["messages", "anthropic.overloaded", [], { type: "error", error: { type: "overloaded_error" } }],
  ["responses", "openai.overloaded", [], { type: "error", code: "server_is_overloaded" }],
  ["responses", "openai.overflow", ["failedResponse"], { type: "response.failed", response: { error: { code: "context_length_exceeded" } } }],
])("%s carries %s inside a 200", async (wire, name, oddities, last) => {
  const server = await serve({ script: [{ text: "hi", oddities, breakAfter: { frames: 2, how: FAILURES[name] } }] });
  const response = await post(server, wire);
  expect(response.status).toBe(200);
  expect(events(await response.text()).slice(2)).toMatchObject([last]);
});

test("delayMs paces the frames", async () => {
  const started = performance.now();
  await ask(await serve(), "chat", { text: "abc", chunk: 1, delayMs: 40 });
  expect(performance.now() - started).toBeGreaterThan(190);
});
