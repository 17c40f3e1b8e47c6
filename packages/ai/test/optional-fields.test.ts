import { expect, test } from "vitest";
import { call, serve } from "#test-support";
import { model } from "../src/index.ts";
import { ask, errorOf, modelAt, resultsFor, tool, user } from "./harness.ts";

const refusal = (message, status = 400, param = null) => ({ error: { status, body: { error: { message, param } } } });
const holds = (server, text) => server.requests.map(({ body }) => JSON.stringify(body).includes(text));

/** A server that refuses any request which holds `text`. */
async function refusing(text, step) {
  const answer = ({ body }) => (JSON.stringify(body).includes(text) ? step : "Hi.");
  return serve(Array(9).fill(answer));
}

const FASTAPI = {
  detail: [{ type: "extra_forbidden", loc: ["body", "stream_options"], msg: "Extra inputs are not permitted" }],
};

// biome-ignore format: one row a case
const REFUSALS = [
  ["stream_options", "chat", "mock", refusal("Unknown parameter: 'stream_options'.")],
  ["stream_options", "chat", "mock", { error: { status: 422, body: FASTAPI } }],
  ["temperature", "chat", "mock", refusal("invalid temperature: only 1 is allowed for this model")],
  ["reasoning_effort", "chat", "mock", refusal("property 'reasoning_effort' is unsupported")],
  ["cache_control", "chat", "claude-opus-5-5", refusal("messages.0.content.0.cache_control: Extra inputs are not permitted")],
  ["cache_control", "messages", "mock", refusal("system.0.cache_control: Extra inputs are not permitted")],
  ["eager_input_streaming", "messages", "claude-opus-5-5", refusal("tools.0.custom.eager_input_streaming: Extra inputs are not permitted")],
  ["output_config", "messages", "claude-opus-5-5", refusal("output_config: Extra inputs are not permitted")],
  ["prompt_cache_key", "responses", "mock", refusal("Unsupported parameter: prompt_cache_key")],
  ["summary", "responses", "mock", refusal("Your organization must be verified to generate reasoning summaries.", 400, "reasoning.summary")],
  ["include", "responses", "mock", refusal("Encrypted content is not supported with this model.", 400, "include")],
  ["effort", "responses", "mock", refusal("Unsupported value: 'high' is not supported with the 'mock' model.", 400, "reasoning.effort")],
];

test.each(REFUSALS)("%s, refused on %s for %s, is left out from then on", async (field, wire, id, step) => {
  const server = await refusing(`"${field}"`, step);
  const target = modelAt(server, wire, { model: id });
  const request = { system: "Be brief.", tools: [tool("read")], reasoning: "high", temperature: 0.2 };
  for (const conversationId of ["a", "b"]) await ask(target, { ...request, conversationId });
  expect(holds(server, `"${field}"`)).toEqual([true, false, false]);
  // Nothing else went with it.
  const without = (key, value) => (key === field ? undefined : value);
  const [first, second] = server.requests.map(({ body }) => JSON.stringify(body, without));
  expect(second).toBe(first);
});

test.each([
  ["kimi", "chat", "kimi-k2.7-code", { thinking: "switch", efforts: ["off", "high"] }, "off", "high", '"thinking"'],
  ["openai", "responses", "gpt-6.9-astra", {}, "off", "high", '"effort"'],
  ["ollama", "chat", "llama3.3", { efforts: ["off", "high"] }, "high", "off", "reasoning_effort"],
  ["llamacpp", "chat", "Qwen3.8-27B", { thinking: "template" }, "high", "low", "reasoning_effort"],
])(
  "%s on %s refuses one level of reasoning for %s, and still gets the others",
  async (service, wire, id, quirks, refused, taken, field) => {
    const server = await serve(["a", "b", "c"], { service, mayReject: true });
    const target = modelAt(server, wire, { model: id, quirks });
    for (const reasoning of [refused, taken, refused]) await ask(target, { reasoning });
    expect(holds(server, field)).toEqual([true, false, true, false]);
  },
);

test("the output limit is never dropped, but gets the name that the server asks for", async () => {
  const step = refusal(
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  );
  const server = await refusing('"max_tokens"', step);
  const deployment = modelAt(server, "chat");
  for (const maxTokens of [100, 200]) await ask(deployment, { maxTokens });
  expect(server.requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 100, 200]);
});

test("thinking that a server sends but will not take back is left out", async () => {
  const step = refusal("messages.1.assistant.reasoning_content: property 'reasoning_content' is unsupported");
  const server = await serve([{ thinking: "Hm.", ...call("read") }, step, "Done."]);
  const target = modelAt(server, "chat");
  const reply = await ask(target);
  await ask(target, { messages: [user("hi"), reply, ...resultsFor(reply)], reasoning: "high" });
  expect(holds(server, "reasoning_content")).toEqual([false, true, false]);
  expect(server.requests[2].body.reasoning_effort).toBe("high");
});

test("fields are left out one after the other", async () => {
  const server = await serve([refusal("No stream_options"), refusal("No temperature"), "a", "b"]);
  const target = modelAt(server, "chat");
  for (const temperature of [0, 1]) await ask(target, { temperature });
  expect(holds(server, "stream_options")).toEqual([true, false, false, false]);
  expect(holds(server, "temperature")).toEqual([true, true, false, false]);
});

test("a field that was not the cause is sent again the next time", async () => {
  const step = refusal("The model stream_options-7b does not exist");
  const server = await serve([step, step, "Hi."]);
  const target = modelAt(server, "chat");
  expect((await errorOf(target)).message).toContain("does not exist");
  await ask(target);
  expect(holds(server, "stream_options")).toEqual([true, false, true]);
});

test.each([
  ["a field that was not sent", refusal("temperature is too high"), {}],
  ["a place in the history", refusal("messages.1.content.0.thinking: each thinking block must contain thinking"), {}],
  ["a rate limit", refusal("Too many requests with stream_options", 429), {}],
  ["the user's own field", refusal("Unknown parameter: 'stream_options'."), { stream_options: { mine: true } }],
])("nothing is sent again for %s", async (_, step, extraBody) => {
  const server = await serve([step, "Unused."]);
  const error = await errorOf(modelAt(server, "chat", { extraBody }), { reasoning: "high" });
  expect([error.status, server.requests.length]).toEqual([step.error.status, 1]);
});

test("thinking that one history rules out is turned off for that request alone", async () => {
  const step = refusal("The `content[].thinking` in the thinking mode must be passed back to the API.");
  const server = await serve([step, "a", step, "b", "c"], { service: "deepseek" });
  const deepseek = model("deepseek", { baseUrl: server.url });
  for (const reasoning of ["max", undefined, "max"]) await ask(deepseek, { reasoning });
  expect(server.requests.map(({ body }) => [body.thinking?.type, body.output_config?.effort])).toEqual([
    ["enabled", "max"],
    ["disabled", undefined],
    [undefined, undefined],
    ["disabled", undefined],
    ["enabled", "max"],
  ]);
});
