import { prefixBreaks } from "@pi2/testkit";
import { describe, expect, test, vi } from "vitest";
import { call, fc, PNG, serve } from "#test-support";
import { model, REASONING_LEVELS } from "../src/index.ts";
import { quirksOfHost } from "../src/profiles.ts";
import { ask, modelAt, resultsFor, tool, user, WIRES } from "./harness.ts";

const tools = [tool("write"), tool("read")];
const image = { type: "image", mediaType: "image/png", data: PNG };
const signedIn = async () => ({ key: "token", oauth: {} });

/** Every service that has rules of its own, with a model that it would serve. */
const TARGETS = [
  ["generic", "chat", { model: "mock" }],
  ["generic", "messages", { model: "mock" }],
  ["anthropic", "messages", { model: "claude-opus-5-5" }],
  ["anthropic", "messages", { model: "claude-sonnet-5" }],
  ["anthropic", "messages", { model: "claude-haiku-5-5" }],
  ["anthropic", "messages", { model: "claude-opus-4-6" }],
  ["anthropic", "messages", { model: "claude-sonnet-4-5-20250929" }],
  ["deepseek", "messages", { model: "deepseek-v4-pro", quirks: quirksOfHost("api.deepseek.com") }],
  ["deepseek", "chat", { model: "deepseek-v4-pro", quirks: quirksOfHost("api.deepseek.com") }],
  ["generic", "responses", { model: "mock" }],
  ["openai", "responses", { model: "gpt-6.2-sol" }],
  ["openai", "responses", { model: "gpt-6-luna" }],
  ["openai", "responses", { model: "gpt-4.1" }],
  ["azure", "responses", { model: "gpt-6.2-sol" }],
  ["chatgpt", "responses", { model: "gpt-6.2-sol", getCredential: signedIn, quirks: quirksOfHost("api.openai.com") }],
  ["grok", "chat", { model: "grok-4.7" }],
  ["openai", "chat", { model: "gpt-4.1" }],
  ["openai", "chat", { model: "gpt-5.4" }],
  ["gemini", "chat", { model: "gemini-4-argon", quirks: quirksOfHost("generativelanguage.googleapis.com") }],
  ["mistral", "chat", { model: "mistral-medium-latest", quirks: quirksOfHost("api.mistral.ai") }],
  ["openrouter", "chat", { model: "moonshotai/kimi-k2.7-code", quirks: quirksOfHost("openrouter.ai") }],
  ["vllm", "chat", { model: "qwen", quirks: { thinking: "template" } }],
];

test("the whole Chat request", async () => {
  const server = await serve([
    { thinking: "Look.", calls: [{ name: "read", input: { path: "a" }, id: "call_1" }] },
    "ok",
  ]);
  const chat = modelAt(server, "chat", { apiKey: " sk-key\n", extraBody: { top_k: 20 }, headers: { "X-Team": "a" } });
  const reply = await ask(chat, { tools });
  const messages = [user("hi"), reply, ...resultsFor(reply, " ")];
  await ask(chat, { system: "Be brief.", tools, messages, temperature: 0.5, maxTokens: 99 });
  const { path, headers, body } = server.requests[1];
  expect(path).toBe("/v1/chat/completions");
  expect(headers).toMatchObject({ authorization: "Bearer sk-key", "x-team": "a" });
  expect(body).toEqual({
    model: "mock",
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "hi" },
      {
        role: "assistant",
        content: "",
        reasoning_content: "Look.",
        tool_calls: [{ id: "call_1", type: "function", function: { name: "read", arguments: '{"path":"a"}' } }],
      },
      { role: "tool", tool_call_id: "call_1", content: "(no output)" },
    ],
    tools: [tool("read"), tool("write")].map((spec) => ({ type: "function", function: spec })),
    stream: true,
    stream_options: { include_usage: true },
    max_tokens: 99,
    temperature: 0.5,
    top_k: 20,
  });
});

test("the whole Messages request", async () => {
  const step = { thinking: "Look.", calls: [{ name: "read", input: { path: "a" }, id: "toolu_1" }] };
  const server = await serve([step, "ok"], { service: "anthropic", apiKey: "sk-ant-key" });
  const claude = model("anthropic", { baseUrl: server.url, apiKey: "sk-ant-key" });
  const request = { system: "Be brief.", tools, temperature: 0.5, reasoning: "off" };
  const reply = await ask(claude, request);
  await ask(claude, { ...request, messages: [user("hi"), reply, ...resultsFor(reply), user("and b")] });
  const cache_control = { type: "ephemeral" };
  expect(server.requests[1]).toMatchObject({ path: "/v1/messages", headers: { "x-api-key": "sk-ant-key" } });
  expect(server.requests[1].body).toEqual({
    model: "claude-opus-5-5",
    max_tokens: 64_000,
    system: [{ type: "text", text: "Be brief.", cache_control }],
    tools: [tool("read"), tool("write")].map(({ parameters, ...spec }) => ({
      ...spec,
      input_schema: parameters,
      eager_input_streaming: true,
    })),
    messages: [
      { role: "user", content: [{ type: "text", text: "hi", cache_control }] },
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "Look.", signature: expect.stringMatching(/.{10}/) },
          { type: "tool_use", id: "toolu_1", name: "read", input: { path: "a" } },
        ],
      },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "toolu_1", content: [{ type: "text", text: "ok" }] },
          { type: "text", text: "and b", cache_control },
        ],
      },
    ],
    stream: true,
    thinking: { type: "adaptive", display: "summarized" },
    output_config: { effort: "low" },
  });
  expect(server.probes).toEqual([]);
});

test("a sign-in to another service is not taken for a ChatGPT plan", async () => {
  const server = await serve(["ok"]);
  await ask(modelAt(server, "responses", { getCredential: signedIn }), { tools, maxTokens: 100 });
  expect(server.requests[0].body).toMatchObject({
    tools: [{ name: "read" }, { name: "write" }],
    max_output_tokens: 100,
  });
});

test.each(["openai", "azure"])("the whole Responses request, on %s", async (service) => {
  const step = { thinking: "Look.", text: "Reading.", calls: [{ name: "read", input: { path: "a" }, id: "call_1" }] };
  const server = await serve([step, "ok"], { service, apiKey: "sk-the-key" });
  const gpt = model(service, { baseUrl: server.url, apiKey: "sk-the-key" });
  const request = { system: "Be brief.", tools, temperature: 0.5, reasoning: "off", maxTokens: 5 };
  const reply = await ask(gpt, request);
  await ask(gpt, { ...request, messages: [user("hi"), reply, ...resultsFor(reply)] });
  const [id, status] = [expect.any(String), "completed"];
  expect(server.requests[1].headers[service === "azure" ? "api-key" : "authorization"]).toContain("sk-the-key");
  expect(server.requests[1].body).toEqual({
    model: "gpt-6.2-sol",
    instructions: "Be brief.",
    input: [
      { type: "message", role: "user", content: [{ type: "input_text", text: "hi" }] },
      { type: "reasoning", id, summary: [{ type: "summary_text", text: "Look." }], encrypted_content: id },
      {
        type: "message",
        id,
        status,
        phase: "commentary",
        role: "assistant",
        content: [{ type: "output_text", text: "Reading.", annotations: [] }],
      },
      { type: "function_call", id, status, call_id: "call_1", name: "read", arguments: '{"path":"a"}' },
      { type: "function_call_output", call_id: "call_1", output: "ok" },
    ],
    tools: [tool("read"), tool("write")].map((spec) => ({ type: "function", ...spec, strict: false })),
    stream: true,
    store: false,
    prompt_cache_key: server.requests[0].body.prompt_cache_key,
    max_output_tokens: 16,
    reasoning: { effort: "low", summary: "auto" },
    include: ["reasoning.encrypted_content"],
  });
});

test("Azure needs its resource named", () => {
  expect(() => model("azure")).toThrow("Set AZURE_OPENAI_RESOURCE_NAME");
  expect(model("azure", { env: { AZURE_OPENAI_RESOURCE_NAME: "mine" } }).info.wire).toBe("responses");
});

describe.each(TARGETS)("%s on %s, %j", (service, wire, options) => {
  test("accepts a tool loop at every reasoning level, each request extending the last", async () => {
    const server = await serve([], { service });
    const target = modelAt(server, wire, options);
    const union = {
      anyOf: [
        { properties: { a: { const: "x" } } },
        { properties: { b: { type: ["string", "null"], exclusiveMinimum: 1 } } },
      ],
      additionalProperties: false,
    };
    const messages = [user("hi")];
    for (const reasoning of [undefined, ...REASONING_LEVELS]) {
      server.play({
        thinking: "Hm.",
        redactedThinking: reasoning === "low",
        calls: [{ name: "read" }, { name: "write" }],
      });
      const reply = await ask(target, {
        system: "s",
        tools: [...tools, tool("odd", union)],
        messages,
        reasoning,
        temperature: 0.2,
        maxTokens: 4000,
      });
      messages.push(reply, ...resultsFor(reply));
    }
    expect(server.requests).toHaveLength(8);
    expect(prefixBreaks(server.requests)).toBe(0);
  });

  test("accepts any history at all", async () => {
    const server = await serve([], { service });
    const target = modelAt(server, wire, options);
    const text = fc.constantFrom("", " \n", "words", "half \ud83d").map((text) => ({ type: "text", text }));
    const id = fc.constantFrom("", "a", "a|b c", "functions.read:0", "x".repeat(90), "abcDEF123");
    const name = fc.constantFrom("read", "", "no such.tool", "n".repeat(99));
    const content = fc.array(fc.oneof(text, fc.constant(image)), { maxLength: 2 });
    const part = fc.oneof(
      text,
      fc.constant({ type: "thinking", text: "foreign", replay: { signature: "forged", field: "reasoning" } }),
      fc.record({
        type: fc.constant("tool_call"),
        id,
        name,
        input: fc.constant({}),
        replay: fc.constant({ google: 1 }),
      }),
    );
    const message = fc.oneof(
      fc.record({ role: fc.constant("user"), content }),
      fc.record({ role: fc.constant("tool"), callId: id, name, content, isError: fc.boolean() }),
      fc.record({
        role: fc.constant("assistant"),
        content: fc.array(part, { maxLength: 4 }),
        origin: fc.constant({ provider: "elsewhere", wire, model: options.model }),
        stopReason: fc.constantFrom("stop", "aborted", "length"),
      }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(message, { maxLength: 8 }), async (messages) => {
        server.play("ok");
        expect((await ask(target, { system: " ", tools, messages })).stopReason).toBe("stop");
      }),
      { numRuns: 40 },
    );
  });
});

test.each([
  ["claude-sonnet-4-5", "medium", { thinking: { type: "enabled", budget_tokens: 8192 } }],
  ["claude-opus-4-6", "xhigh", { output_config: { effort: "high" } }],
  ["claude-opus-4-7", "off", { thinking: { type: "disabled" } }],
  ["claude-fable-5-2", "off", { output_config: { effort: "low" } }],
  ["deepseek-v4-pro", "medium", { thinking: { type: "enabled" }, output_config: { effort: "high" } }],
  ["deepseek-v4-pro", "xhigh", { output_config: { effort: "high" } }],
  ["deepseek-flash", "off", { thinking: { type: "disabled" } }],
])("%s at %s", async (id, reasoning, fields) => {
  const service = id.startsWith("claude") ? "anthropic" : "deepseek";
  const server = await serve(["ok"], { service });
  await ask(model(service, { baseUrl: server.url, model: id }), { reasoning });
  expect(server.requests[0].body).toMatchObject(fields);
});

test("signed thinking from before the epoch is dropped", async () => {
  const server = await serve([{ thinking: "Hm.", text: "a" }, "b"], { service: "anthropic" });
  const claude = model("anthropic", { baseUrl: server.url });
  const reply = await ask(claude, { system: "one" });
  await ask(claude, { system: "two", messages: [user("hi"), reply, user("more")], epochStart: 2 });
  expect(server.requests[1].body.messages[1].content).toEqual([{ type: "text", text: "a" }]);
});

describe.each(WIRES)("the %s wire", (wire) => {
  test.each([true, false])("sends a tool's image only if the model takes images (%s)", async (images) => {
    const server = await serve([call("read"), "ok"]);
    const target = modelAt(server, wire, { images });
    const reply = await ask(target, { tools });
    await ask(target, { tools, messages: [user("hi"), reply, { ...resultsFor(reply)[0], content: [image] }] });
    expect(JSON.stringify(server.requests[1].body).includes(PNG)).toBe(images);
  });

  test("sends nothing that the SDKs find in the environment", async () => {
    for (const vendor of ["OPENAI", "ANTHROPIC"]) {
      for (const name of ["API_KEY", "AUTH_TOKEN", "ORG_ID"]) vi.stubEnv(`${vendor}_${name}`, "leak");
      vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, "x-gateway: leak");
    }
    const server = await serve(["ok"]);
    await ask(modelAt(server, wire)).finally(vi.unstubAllEnvs);
    expect(JSON.stringify(server.requests[0].headers)).not.toMatch(/leak|authorization|api-key/);
  });
});
