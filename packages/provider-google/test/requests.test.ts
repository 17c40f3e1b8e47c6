import { textOf } from "@pi2/ai";
import { describe, expect, test } from "vitest";
import { collect, PNG, serve } from "#test-support";
import { googleModel } from "./harness.ts";

const user = (...content) => ({ role: "user", content });
const text = (text) => ({ type: "text", text });
const image = { type: "image", mediaType: "image/png", data: PNG };
const hi = user(text("hi"));
const stream = (...chunks) => ({ raw: chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`) });
const chunk = (parts, finishReason) => ({ candidates: [{ content: { parts }, finishReason }] });

async function start(script, settings = {}, options = {}) {
  const server = await serve(script, { service: "gemini", ...options });
  const model = googleModel({ baseUrl: server.origin, ...settings });
  const ask = async (request) => (await collect(model.stream({ messages: [hi], ...request }))).at(-1);
  return { server, ask, sent: () => server.requests.at(-1).body };
}

test("a whole request, after a step with parallel calls", async () => {
  const calls = [
    { name: "read", id: "a", input: { mode: "all" } },
    { name: "read", id: "b" },
  ];
  const { server, ask, sent } = await start([{ thinking: "Hm.", text: "Reading.", calls }, "Done."]);
  const properties = { mode: { anyOf: [{ const: "all" }, { const: 1 }] }, const: { type: "string" } };
  const tools = [{ name: "read", description: "Reads.", parameters: { type: "object", properties } }];
  const request = { system: "Be brief.", tools, maxTokens: 99_000, temperature: 0.5, reasoning: "medium" };
  const { message } = await ask(request);
  const results = [
    { role: "tool", callId: "b", name: "read", content: [text("Gone.")], isError: true },
    { role: "tool", callId: "a", name: "read", content: [text("A chart."), image], isError: false },
  ];
  await ask({
    ...request,
    messages: [hi, message, ...results, user(text("Hurry."), { ...image, mediaType: "image/gif" })],
  });

  expect(server.requests[1].path).toBe("/v1beta/models/gemini-4-argon:streamGenerateContent?alt=sse");
  const inlineData = { mimeType: "image/png", data: PNG };
  expect(sent()).toEqual({
    systemInstruction: { role: "user", parts: [{ text: "Be brief." }] },
    tools: [
      {
        functionDeclarations: [
          {
            name: "read",
            description: "Reads.",
            parametersJsonSchema: {
              type: "object",
              properties: { ...properties, mode: { anyOf: [{ enum: ["all"] }, { enum: [1] }] } },
            },
          },
        ],
      },
    ],
    generationConfig: {
      maxOutputTokens: 32_768,
      temperature: 0.5,
      thinkingConfig: { includeThoughts: true, thinkingLevel: "MEDIUM" },
    },
    contents: [
      { role: "user", parts: [{ text: "hi" }] },
      {
        role: "model",
        parts: [
          { text: "Reading." },
          {
            functionCall: { id: "a", name: "read", args: { mode: "all" } },
            thoughtSignature: message.content[2].replay.signature,
          },
          { functionCall: { id: "b", name: "read", args: {} } },
        ],
      },
      {
        role: "user",
        parts: [
          { functionResponse: { id: "a", name: "read", response: { output: "A chart." }, parts: [{ inlineData }] } },
          { functionResponse: { id: "b", name: "read", response: { error: "Gone." } } },
        ],
      },
      { role: "user", parts: [{ text: "Hurry." }, { text: expect.stringContaining("GIF is left out") }] },
    ],
  });
});

// biome-ignore format: one row a case
test.each([
  ["gemini-4-argon", undefined, { includeThoughts: true }],
  ["gemini-4-argon", "off", { includeThoughts: true, thinkingLevel: "LOW" }],
  ["models/gemini-3.8-flash", "max", { includeThoughts: true, thinkingLevel: "HIGH" }],
  ["gemini-2.5-flash", "off", { includeThoughts: false, thinkingBudget: 0 }],
  ["gemini-2.5-pro", "off", { includeThoughts: true, thinkingBudget: 128 }],
  ["gemini-2.5-pro", "high", { includeThoughts: true, thinkingBudget: 16_384 }],
  ["gemini-2.0-flash", "high", undefined],
  ["gemma-3-27b-it", "high", undefined],
])("%s is asked for reasoning %s in its own terms", async (model, reasoning, config) => {
  const { ask, sent } = await start(["ok"], { model });
  await ask({ reasoning });
  expect(sent().generationConfig.thinkingConfig).toEqual(config);
});

describe("signatures", () => {
  test("each goes back on the piece that carried it, though the text is shown whole", async () => {
    const parts = [
      { text: "Hm.", thought: true, thoughtSignature: "one" },
      { text: "A" },
      { text: "B", thoughtSignature: "two" },
      { text: "C" },
    ];
    const { ask, sent } = await start(
      [stream(...parts.map((part) => chunk([part])), chunk([], "STOP"))],
      {},
      { mayReject: true },
    );
    const { message } = await ask();
    expect(textOf(message)).toBe("ABC");
    const { error } = await ask({ messages: [hi, message, hi] });
    expect(sent().contents[1].parts).toEqual(parts);
    // This server did not issue them.
    expect(error.rejected).toBe("thinking");
  });

  test("one on empty text outlasts its epoch, and stays with its instance", async () => {
    const { server, ask, sent } = await start(["Hello.", "ok", "ok"]);
    const request = { messages: [hi, (await ask()).message, hi], epochStart: 2 };
    await ask(request);
    expect(sent().contents[1].parts).toEqual([{ text: "Hello." }, { text: "", thoughtSignature: expect.any(String) }]);
    await collect(googleModel({ baseUrl: server.origin, instance: "google[work]" }).stream(request));
    expect(sent().contents[1].parts).toEqual([{ text: "Hello." }]);
  });
});

// biome-ignore format: one row a case
test.each([
  ["RECITATION", { message: { stopReason: "refusal" } }],
  ["PROHIBITED_CONTENT", { message: { stopReason: "refusal" } }],
  ["CONTINUATION", { message: { stopReason: "length" } }],
  ["OTHER", { error: { kind: "transient" } }],
  ["TOO_MANY_TOOL_CALLS", { error: { kind: "transient" } }],
  ["MALFORMED_RESPONSE", { error: { kind: "transient" } }],
  ["MALFORMED_FUNCTION_CALL", { error: { kind: "transient" } }],
])("text that ends with %s", async (finishReason, outcome) => {
  const candidates = [{ content: { parts: [{ text: "Let me" }] }, finishReason, continuationToken: "abcd" }];
  const { server, ask } = await start([stream({ candidates })]);
  expect(await ask()).toMatchObject(outcome);
  expect(server.requests).toHaveLength(1);
});

// biome-ignore format: one row a case
test.each([
  ["a blocked prompt", stream({ promptFeedback: { blockReason: "SAFETY" } }), { message: { stopReason: "refusal" } }],
  ["a malformed call that is delivered", { calls: [{ name: "read" }], stop: "MALFORMED_FUNCTION_CALL" }, { message: { content: [{ problem: expect.any(String) }] } }],
  ["a bare error after an event", { raw: 'data: {}\r\n\r\n{\n  "error": {\n    "code": 429,\n    "message": "Later."\n  }\n}' }, { error: { kind: "rate" } }],
  ["a bare error before any", { raw: '{"error":{"code":503,"message":"Busy."}}' }, { error: { kind: "transient", status: 503 } }],
  ["an event without end", { raw: ["data: ", ...Array(65).fill("x".repeat(2 ** 20))] }, { error: { message: expect.stringContaining("over 64 MB") } }],
  ["a damaged event", { raw: 'data: {"candidates":\n\n' }, { error: { kind: "transient" } }],
  ["a reset after the finish reason", { text: "ok", breakAfter: { frames: 9, how: "reset" } }, { message: { stopReason: "stop" } }],
  ["an expired key", { error: { status: 400, body: { error: { message: "API key expired. Please renew the API key." } } } }, { error: { kind: "auth" } }],
])("%s", async (_, step, outcome) => {
  expect(await (await start([step])).ask()).toMatchObject(outcome);
});

test("a model that refuses a level of thinking, and then all thinking, is asked without from then on", async () => {
  const refusal = (message) => ({ error: { status: 400, body: { error: { message } } } });
  const refusals = ["Thinking level is not supported for this model.", "Thinking is not supported for this model."];
  const { server, ask } = await start([...refusals.map(refusal), "a", "b"]);
  for (const reasoning of ["high", "high"]) expect((await ask({ reasoning })).type).toBe("done");
  expect(server.requests.map(({ body }) => body.generationConfig?.thinkingConfig)).toEqual([
    { includeThoughts: true, thinkingLevel: "HIGH" },
    { includeThoughts: true },
    undefined,
    undefined,
  ]);
});

test("at OpenCode, a request names its conversation", async () => {
  const { server, ask } = await start(["Hi."], { profile: "opencode-zen" }, { service: "opencode" });
  await ask({ conversationId: "session-1" });
  expect(server.requests[0].headers["x-opencode-session"]).toBe("session-1");
});
