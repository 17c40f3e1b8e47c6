import { expect, test } from "vitest";
import { collect, PNG, serve } from "#test-support";
import { bedrockModel } from "./harness.ts";

const text = (text) => ({ type: "text", text });
const user = (words) => ({ role: "user", content: [text(words)] });
const hi = user("hi");
const image = { type: "image", mediaType: "image/png", data: PNG };
const result = (callId, content, isError = false) => ({ role: "tool", callId, name: "read", content, isError });
const tools = [{ name: "read", description: "Reads.", parameters: { type: "object" } }];
const point = { cachePoint: { type: "default" } };
const picture = { image: { format: "png", source: { bytes: PNG } } };
const calls = [
  { name: "read", id: "a", input: { path: "a", "": 1 } },
  { name: "read", id: "b" },
];

async function start(script, settings = {}) {
  const server = await serve(script, { service: "bedrock" });
  const model = bedrockModel({ baseUrl: server.origin, ...settings });
  const ask = async (request) => (await collect(model.stream({ messages: [hi], ...request }))).at(-1);
  return { server, model, ask, sent: () => server.requests.at(-1).body };
}

test("a whole request to Claude, after a step with parallel calls", async () => {
  const extraBody = { additionalModelRequestFields: { anthropic_beta: ["x"] } };
  const { server, ask, sent } = await start([{ thinking: "Hm.", redactedThinking: true, calls }, "Done."], {
    extraBody,
  });
  const request = { system: "Be brief.", tools, temperature: 0.5, reasoning: "xhigh" };
  const { message } = await ask(request);
  await ask({
    ...request,
    messages: [hi, message, result("a", [image]), result("b", [text("Gone.")], true), user("Hurry.")],
  });

  expect(server.requests[1].path).toBe("/model/us.anthropic.claude-opus-5-5/converse-stream");
  expect(sent()).toEqual({
    system: [{ text: "Be brief." }, point],
    toolConfig: {
      tools: [
        {
          toolSpec: { name: "read", description: "Reads.", inputSchema: { json: { type: "object", properties: {} } } },
        },
      ],
    },
    inferenceConfig: { maxTokens: 32_000 },
    additionalModelRequestFields: {
      thinking: { type: "adaptive", display: "summarized" },
      output_config: { effort: "xhigh" },
      anthropic_beta: ["x"],
    },
    messages: [
      { role: "user", content: [{ text: "hi" }, point] },
      {
        role: "assistant",
        content: [
          { reasoningContent: { reasoningText: { text: "Hm.", signature: message.content[0].replay.signature } } },
          { reasoningContent: { redactedContent: message.content[1].replay.redacted } },
          { toolUse: { toolUseId: "a", name: "read", input: { path: "a" } } },
          { toolUse: { toolUseId: "b", name: "read", input: {} } },
        ],
      },
      {
        role: "user",
        content: [
          { toolResult: { toolUseId: "a", content: [picture] } },
          { toolResult: { toolUseId: "b", content: [{ text: "Gone." }], status: "error" } },
          { text: "Hurry." },
          point,
        ],
      },
    ],
  });
});

test("other models get results that are only text, in a turn of their own", async () => {
  const { ask, sent } = await start([{ calls }, "Done."], { model: "us.meta.llama4-maverick-17b-instruct-v1:0" });
  const { message } = await ask({ tools });
  await ask({
    tools,
    temperature: 0.5,
    messages: [hi, message, result("a", [image]), result("b", [text("Gone.")], true), user("Hurry.")],
  });
  expect(sent().inferenceConfig).toEqual({ temperature: 0.5 });
  expect(
    sent()
      .messages.slice(2)
      .map(({ content }) => content),
  ).toEqual([
    [
      { toolResult: { toolUseId: "a", content: [{ text: "The image follows." }] } },
      { toolResult: { toolUseId: "b", content: [{ text: "Gone." }] } },
    ],
    [{ text: "Noted." }],
    [picture, { text: "Hurry." }],
  ]);
});

test("without tools, earlier calls go as text", async () => {
  const { ask, sent } = await start([{ thinking: "Hm.", calls: calls.slice(1) }, "Done."]);
  const { message } = await ask({ tools });
  await ask({ messages: [hi, message, result("b", [text("Gone.")], true)], epochStart: 3 });
  expect(
    sent()
      .messages.slice(1)
      .map(({ content }) => content),
  ).toEqual([[{ text: "[Called read with {}]" }], [{ text: "[Error from read]" }, { text: "Gone." }, point]]);
});

const adaptive = (effort) => ({ thinking: { type: "adaptive", display: "summarized" }, output_config: { effort } });

// biome-ignore format: one row a case
test.each([
  ["us.anthropic.claude-opus-5-5", "off", adaptive("low")],
  ["global.anthropic.claude-opus-5-v1", "off", { thinking: { type: "disabled" } }],
  ["arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-opus-4-6-v1:0", "xhigh", adaptive("high")],
  ["anthropic.claude-haiku-4-5-20251001-v1:0", "max", { thinking: { type: "enabled", budget_tokens: 24_000 } }],
  ["anthropic.claude-haiku-4-5-20251001-v1:0", undefined, undefined],
  ["anthropic.claude-3-5-haiku-20241022-v1:0", "high", undefined],
  ["openai.gpt-oss-120b-1:0", "max", { reasoning_effort: "high" }],
  ["us.amazon.nova-2-lite-v1:0", "low", { reasoningConfig: { type: "enabled", maxReasoningEffort: "low" } }],
  ["us.amazon.nova-pro-v1:0", "high", undefined],
])("%s is asked for reasoning %s in its own terms", async (model, reasoning, fields) => {
  const { server, ask, sent } = await start(["ok"], { model });
  await ask({ reasoning });
  expect([server.requests[0].model, sent().additionalModelRequestFields]).toEqual([model, fields]);
});

const DAILY = { status: 429, body: { message: "Too many tokens per day, please wait before trying again." } };

// biome-ignore format: one row a case
test.each([
  ["a guardrail", { text: "No.", stop: "guardrail_intervened" }, { message: { stopReason: "refusal" } }],
  ["a full window", { text: "So", stop: "model_context_window_exceeded" }, { error: { kind: "overflow" } }],
  ["malformed output", { text: "So", stop: "malformed_model_output" }, { error: { kind: "transient" } }],
  ["a malformed call that is withheld", { text: "Let me", stop: "malformed_tool_use" }, { error: { kind: "transient" } }],
  ["a malformed call that is delivered", { calls: calls.slice(1), stop: "malformed_tool_use" }, { message: { content: [{ problem: expect.any(String) }] } }],
  ["a reset after the stop reason", { text: "ok", breakAfter: { frames: -1, how: "reset" } }, { message: { stopReason: "stop" } }],
  ["a damaged frame", { raw: Uint8Array.of(0, 0, 0, 16, ...Array(12).fill(0)), contentType: "application/vnd.amazon.eventstream" }, { error: { kind: "transient" } }],
  ["a frame without end", { raw: [Uint8Array.of(8, 0, 0, 0), ...Array(65).fill(new Uint8Array(2 ** 20))], contentType: "application/vnd.amazon.eventstream" }, { error: { message: expect.stringContaining("over 64 MB") } }],
  ["the day's limit", { error: DAILY }, { error: { kind: "quota" } }],
])("%s", async (_, step, outcome) => {
  expect(await (await start([step])).ask()).toMatchObject(outcome);
});

test("Claude's calls arrive as they are written", async () => {
  const { model } = await start([{ calls: [{ name: "read", input: { path: "long ".repeat(20) } }] }]);
  const events = await collect(model.stream({ messages: [hi], tools }));
  expect(events.filter(({ type }) => type === "delta").length).toBeGreaterThan(5);
});

const PROFILE_ARN = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile";

test.each([
  ["us.amazon.nova-2-lite-v1:0", [2, 2]],
  [`${PROFILE_ARN}/cached`, [2, 3]],
  [`${PROFILE_ARN}/other`, [2, 0, 0]],
])("%s gets the cache points that it takes", async (model, points) => {
  const server = await serve([{ calls }, "Done."], { service: "bedrock", mayReject: true });
  const target = bedrockModel({ baseUrl: server.origin, model });
  const ask = async (messages) => (await collect(target.stream({ system: "Be brief.", tools, messages }))).at(-1);
  const { message } = await ask([hi]);
  expect((await ask([hi, message, result("a", [text("A")]), result("b", [text("B")])])).type).toBe("done");
  expect(server.requests.map(({ body }) => JSON.stringify(body).split("cachePoint").length - 1)).toEqual(points);
});

test("a beta that Bedrock refuses is left out from then on", async () => {
  const { server, ask } = await start([{ error: { status: 400, body: { message: "invalid beta flag" } } }, "a", "b"]);
  expect([await ask({ tools }), await ask({ tools })]).toMatchObject([{ type: "done" }, { type: "done" }]);
  const sent = server.requests.map(({ body }) => Object.keys(body.additionalModelRequestFields));
  expect(sent).toEqual([["thinking", "anthropic_beta"], ["thinking"], ["thinking"]]);
});
