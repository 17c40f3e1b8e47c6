// Where one service departs from its wire.
import { expect, test } from "vitest";
import { call, serve } from "#test-support";
import { model } from "../src/index.ts";
import { PROFILES } from "../src/profiles.ts";
import { ask, chunk, errorOf, eventsOf, modelAt, resultsFor, sse, tool, user } from "./harness.ts";

const tools = [tool("read")];

async function at(service, script, options = {}, profile = service) {
  const server = await serve(script, { service });
  return { server, target: model(profile, { baseUrl: server.url, ...options }) };
}

test("Gemini's thinking is output, though only its total counts it", async () => {
  const { target } = await at("gemini", [{ text: "Hi.", usage: { input: 100, output: 5000, reasoning: 4990 } }]);
  expect((await ask(target)).usage).toMatchObject({ input: 100, output: 5000 });
});

// biome-ignore format: one row a case
test.each([
  ["LiteLLM's cache writes", { prompt_tokens: 100, cache_creation_input_tokens: 90 }, { input: 10, cacheWrite: 90 }],
  ["Mistral's cache reads", { prompt_tokens: 100, num_cached_tokens: 90 }, { input: 10, cacheRead: 90 }],
  ["a prompt count without the cache", { prompt_tokens: 10, cached_tokens: 90, total_tokens: 105 }, { input: 10, cacheRead: 90 }],
  ["a total with no prompt count", { total_tokens: 900 }, { input: 0 }],
  ["a cost in an unknown unit", { prompt_tokens: 10, cost: 1500 }, { input: 10 }],
])("usage with %s", async (_, counts, usage) => {
  const raw = sse({ ...chunk({ content: "Hi." }, "stop"), usage: { completion_tokens: 5, ...counts } });
  const reply = await ask(modelAt(await serve([{ raw }]), "chat"));
  expect(reply.usage).toEqual({ output: 5, cacheRead: 0, cacheWrite: 0, ...usage });
});

test.each([
  ["openrouter", "chat", { cost: 0.25 }, 0.25],
  ["openrouter", "chat", { cost: 0 }, 0],
  ["openrouter", "chat", { cost: 0.0625, upstreamCost: 1.25 }, 1.3125],
  ["openrouter", "messages", { cost: 0.25 }, 0.25],
  ["openrouter", "responses", { cost: 0.25 }, 0.25],
  ["grok", "chat", { cost: 0.25 }, 0.25],
  ["grok", "responses", { cost: 0.25 }, 0.25],
])("%s on %s bills %j", async (service, wire, billed, cost) => {
  const script = [{ text: "Hi.", usage: { input: 1, output: 1, ...billed } }];
  const { target } = await at(service, script, {}, { ...PROFILES[service], name: service, wire });
  expect((await ask(target)).usage.cost).toBe(cost);
});

test("with the user's own key at OpenRouter, its fee alone is not taken for the cost", async () => {
  const usage = { prompt_tokens: 9, cost: 0.01, is_byok: true, cost_details: { upstream_inference_cost: null } };
  const { target } = await at("openrouter", [{ raw: sse({ ...chunk({ content: "Hi." }, "stop"), usage }) }]);
  expect((await ask(target)).usage).not.toHaveProperty("cost");
});

test.each([
  ["gemini", "MALFORMED_FUNCTION_CALL"],
  ["openrouter", "MALFORMED_FUNCTION_CALL"],
  ["openrouter", "MALFORMED_RESPONSE"],
])("at %s, %s is no answer", async (service, stop) => {
  const { target } = await at(service, [{ text: "Let me look.", stop }]);
  expect(await errorOf(target)).toMatchObject({ kind: "transient", retryable: true });
});

test.each([
  ["anthropic", "claude-opus-5-5", true],
  ["vercel", "anthropic/claude-opus-5.5", true],
  ["minimax", "MiniMax-M3", undefined],
])("at %s, a call of %s arrives as it is written", async (service, id, asked) => {
  const { server, target } = await at(service, [call("read", { path: "long ".repeat(20) })], { model: id });
  const deltas = (await eventsOf(target, { tools })).filter(({ type }) => type === "delta");
  expect(deltas.length).toBeGreaterThan(5);
  expect(server.requests[0].body.tools[0].eager_input_streaming).toBe(asked);
});

test.each(["bedrock-mantle", "aws-external-anthropic", "bedrock-runtime"])(
  "%s gets the key in one header",
  async (host) => {
    const server = await serve(["Hi."], { service: "anthropic-aws", apiKey: "a-made-up-key" });
    // The server stands in as the proxy, since only the name of the host tells AWS apart.
    const place = { baseUrl: `http://${host}.us-east-1.invalid/anthropic`, env: { HTTP_PROXY: server.origin } };
    await ask(model("anthropic", { ...place, apiKey: "a-made-up-key" }));
    expect(server.requests[0].headers).toMatchObject({ "x-api-key": "a-made-up-key" });
  },
);

test("Mistral gets its thinking back, in the chunks that it came in", async () => {
  const { server, target } = await at("mistral", [
    { thinking: "Look first.", text: "Reading.", ...call("read") },
    "Done.",
  ]);
  const reply = await ask(target, { tools });
  await ask(target, { tools, messages: [user("hi"), reply, ...resultsFor(reply)] });
  expect(server.requests[1].body.messages[1].content).toEqual([
    { type: "thinking", thinking: [{ type: "text", text: "Look first." }] },
    { type: "text", text: "Reading." },
  ]);
});

const [CHAT, RESPONSES, MESSAGES] = ["/openai/v1/chat/completions", "/openai/v1/responses", "/anthropic/v1/messages"];

test.each([
  ["kimi-k3.1-pro", CHAT, CHAT],
  ["gpt-6-luna", RESPONSES, RESPONSES],
  ["grok-4.7", RESPONSES, RESPONSES],
  ["muse-ember-1.1", RESPONSES, RESPONSES],
  ["claude-haiku-5-5", MESSAGES, MESSAGES],
  ["qwen3.8-flash", MESSAGES, MESSAGES],
  ["qwen3.8-max", CHAT, MESSAGES],
  ["minimax-m3", CHAT, MESSAGES],
  ["minimax-m3.1-flash", CHAT, CHAT],
])("OpenCode serves %s at %s, and with Go at %s", async (id, zen, go) => {
  const server = await serve(["a", "b"], { service: "opencode" });
  await ask(model("opencode-zen", { baseUrl: `${server.origin}/inference/openai/v1`, model: id }));
  await ask(model("opencode-go", { baseUrl: `${server.origin}/inference/go/openai/v1`, model: id }));
  expect(server.requests.map(({ path }) => path)).toEqual([`/inference${zen}`, `/inference/go${go}`]);
});

test("OpenCode's Gemini models name the package that has their wire", () => {
  expect(() => model("opencode-zen", { model: "gemini-4-argon" })).toThrow("@pi2/provider-google");
});

test.each([
  ["kimi", "kimi-for-coding", "off", { reasoning_effort: "low" }],
  ["kimi", "k3", "max", { reasoning_effort: "max" }],
  ["moonshot", "kimi-k2.7-code", "off", { thinking: { type: "enabled" } }],
  ["moonshot", "kimi-k2.6", "off", { thinking: { type: "disabled" } }],
  ["mistral", "mistral-large-latest", "off", { reasoning_effort: "low" }],
  ["mistral", "codestral-latest", "high", {}],
  ["minimax", "MiniMax-M4", "off", { thinking: { type: "adaptive" }, output_config: { effort: "low" } }],
  ["lmstudio", "qwen3.5-9b", "off", { reasoning_effort: "none" }],
  ["vllm", "openai/gpt-oss-120b", "high", { reasoning_effort: "high" }],
  ["groq", "qwen/qwen3.8-27b", "off", { reasoning_effort: "none" }],
  ["cerebras", "gpt-oss-120b", "off", { reasoning_effort: "low" }],
])("%s asks %s for reasoning %s", async (profile, id, reasoning, fields) => {
  const { server, target } = await at(profile.replace("moonshot", "kimi"), ["Hi."], { model: id }, profile);
  await ask(target, { reasoning });
  const { thinking, reasoning_effort, output_config } = server.requests[0].body;
  expect({ thinking, reasoning_effort, output_config }).toEqual(fields);
});

test("a conversation's id is its own, fits any header, and is made up where there is none", async () => {
  const { server, target } = await at("openai", Array(4).fill("Hi."));
  for (const conversationId of ["session-1", `${"x".repeat(99)}é\n`, undefined, undefined])
    await ask(target, { conversationId });
  const keys = server.requests.map(({ body }) => body.prompt_cache_key);
  expect(keys).toEqual(["session-1", expect.stringMatching(/^\w{64}$/), expect.stringMatching(/^\w{6,}$/), keys[2]]);
  expect(server.requests.map(({ headers }) => headers["session-id"])).toEqual(keys);
});

test("Claude through OpenRouter is cached by one mark at the top, and other models get none", async () => {
  const server = await serve(["a", "b"], { service: "openrouter" });
  for (const id of ["anthropic/claude-opus-5.5", undefined])
    await ask(model("openrouter", { baseUrl: server.url, model: id }));
  expect(server.requests.map(({ body }) => body.cache_control)).toEqual([{ type: "ephemeral" }, undefined]);
  expect(JSON.stringify(server.requests.map(({ body }) => body.messages))).not.toContain("cache_control");
});
