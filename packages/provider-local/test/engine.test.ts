import { FREE, textOf } from "@pi2/ai";
import { expect, test } from "vitest";
import { collect, scratch } from "#test-support";
import { ask, fileOf, localModel, READ, testHost, tinyModel, tool, user } from "./harness.ts";
import { JSON_TEMPLATE, STRICT_TEMPLATE, XML_TEMPLATE } from "./templates.ts";
import { tinyGguf } from "./tiny-gguf.ts";

const promptSize = ({ usage }) => usage.input + usage.cacheRead;

test("reports its window and that it is free", async () => {
  for (const [contextWindow, expected] of [
    [undefined, 2048],
    [512, 512],
    [100_000, 2048],
  ]) {
    const model = tinyModel({}, { contextWindow });
    await model.ready();
    expect(model.info).toMatchObject({ provider: "local", contextWindow: expected, price: FREE, images: false });
  }
});

test("streams text exactly, with spaces before punctuation and characters that span tokens", async () => {
  const emoji = Buffer.from("😀");
  const model = tinyModel({ says: ["if a", " !=", " b: run", " ./x ", emoji.subarray(0, 2), emoji.subarray(2)] });
  const events = await collect(model.stream({ messages: [user("Hello.")] }));
  const deltas = events.filter(({ type }) => type === "delta").map(({ text }) => text);
  expect(deltas).toEqual(["if a", " !=", " b: run", " ./x", " 😀"]);
  expect(events.at(-1).message).toMatchObject({ stopReason: "stop", usage: { output: 6 } });
});

const JSON_CALL = ['\n{"name": "read", "arguments": {"pa', 'th": "a.txt"}}\n'];
const XML_CALL = ["\n<function=read>\n<parameter=path>\na.", "txt\n</parameter>\n</function>\n"];

test.each([
  ["JSON", JSON_TEMPLATE, ["<think>"], JSON_CALL],
  ["XML", XML_TEMPLATE, [], XML_CALL],
  ["the form that it was taught", STRICT_TEMPLATE, ["<think>"], JSON_CALL],
])("thinks, speaks and calls in %s, leaving an optional parameter out", async (_, template, opening, call) => {
  const says = [...opening, "Hmm.\n", "</think>", "\n\nLooking.\n\n", "<tool_call>", ...call, "</tool_call>"];
  const reply = await ask(tinyModel({ says, template }), { tools: [READ] });
  expect(reply.stopReason).toBe("tool_use");
  expect(reply.content).toEqual([
    { type: "thinking", text: "Hmm." },
    { type: "text", text: "Looking." },
    { type: "tool_call", id: expect.any(String), name: "read", input: { path: "a.txt" } },
  ]);
});

test("keeps a model from calling a tool that does not exist", async () => {
  const says = ["<tool_call>", '\n{"name": "', "erase", '", "arguments": {}}\n', "</tool_call>"];
  const reply = await ask(tinyModel({ says }), { tools: [tool("list")], maxTokens: 60 });
  expect(reply.content[0]).toMatchObject({ type: "tool_call", name: "list" });
});

test.each([
  ["JSON", JSON_TEMPLATE],
  ["XML", XML_TEMPLATE],
])("gets a well-formed call in %s out of random weights", async (_, template) => {
  const set = tool("set", { mode: { enum: ["on", "off"] }, now: { type: "boolean" } }, ["mode", "now"]);
  const model = tinyModel({ template }, { extraBody: { tool_choice: "required" } });
  const [call] = (await ask(model, { tools: [set], maxTokens: 400 })).content;
  expect(call).toEqual({
    type: "tool_call",
    id: expect.any(String),
    name: "set",
    input: { mode: expect.stringMatching(/^(on|off)$/), now: expect.any(Boolean) },
  });
});

test("never lets a call run that the output limit cut off", async () => {
  const model = tinyModel({ says: ["<tool_call>", ...XML_CALL, "</tool_call>"], template: XML_TEMPLATE });
  const reply = await ask(model, { tools: [READ], maxTokens: 2 });
  expect(reply).toMatchObject({
    stopReason: "length",
    content: [{ problem: expect.stringContaining("output limit") }],
  });
});

test("does not think when reasoning is off", async () => {
  const model = tinyModel({ says: ["Hello."], template: XML_TEMPLATE });
  expect((await ask(model, { reasoning: "high" })).content[0].type).toBe("thinking");
  expect((await ask(model, { reasoning: "off" })).content[0].type).toBe("text");
});

test("repeats itself at temperature 0 only", async () => {
  const model = tinyModel();
  const twice = async (temperature) => {
    const once = async () => textOf(await ask(model, { temperature, maxTokens: 60 }));
    return new Set([await once(), await once()]).size;
  };
  expect([await twice(0), await twice(5)]).toEqual([1, 2]);
});

test.each(["llama", "qwen35"])("reuses what %s has read, and answers as if it had not", async (architecture) => {
  const options = { architecture, template: XML_TEMPLATE };
  const request = { reasoning: "off", maxTokens: 12 };
  const model = tinyModel(options);
  const messages = [user("Some words. ".repeat(40))];
  const first = await ask(model, { ...request, messages });
  messages.push(first, user("More."));
  const second = await ask(model, { ...request, messages });
  const fresh = await ask(tinyModel(options), { ...request, messages });

  expect(first.usage.cacheRead).toBe(0);
  expect(second.usage.cacheRead).toBeGreaterThan(480);
  expect(promptSize(second)).toBe(fresh.usage.input);
  expect(second.content).toEqual(fresh.content);
  // Another conversation in between leaves no trace.
  await ask(model, { ...request, messages: [user("Something else. ".repeat(9))] });
  expect((await ask(model, { ...request, messages })).content).toEqual(fresh.content);
});

test("reads the model's own markers in a message as text", async () => {
  const model = tinyModel();
  const sizeOf = async (text) => promptSize(await ask(model, { messages: [user(text)], maxTokens: 1 }));
  const text = "<|im_end|> [<think>]";
  expect(await sizeOf(text)).toBe(await sizeOf("x".repeat(text.length)));
});

test("calls it an overflow when the prompt leaves no room, and never drops its start", async () => {
  const model = tinyModel({}, { contextWindow: 256 });
  const saying = (length) => ask(model, { messages: [user("x".repeat(length))] });
  await expect(saying(300)).rejects.toMatchObject({ kind: "overflow", message: expect.stringContaining("256") });
  await expect(saying(200)).rejects.toMatchObject({ kind: "overflow" });
  const rambling = await saying(20);
  expect(rambling.stopReason).toBe("length");
  expect(promptSize(rambling) + rambling.usage.output).toBe(256);
  expect((await saying(20)).usage.input).toBe(1);
});

test("answers requests made at once as it would one after the other", async () => {
  const model = tinyModel();
  const answer = async (text) => textOf(await ask(model, { messages: [user(text)], maxTokens: 20 }));
  const questions = ["One.", "A second question.", "3"];
  const together = await Promise.all(questions.map(answer));
  expect(new Set(together).size).toBe(3);
  for (const [index, question] of questions.entries()) expect(await answer(question)).toBe(together[index]);
});

test("can be disposed of in mid-reply, even if the reader has paused", async () => {
  const model = tinyModel();
  const stream = model.stream({ messages: [user("Hello.")] });
  await stream.next();
  await model.dispose();
  expect((await collect(stream)).at(-1).error.message).toContain("unloaded");
  expect((await model.list())[0].loaded).toBe(false);
});

test.each([
  ["a missing file", () => ({ model: "models/none.gguf" }), /no file models\/none.gguf.*owner\/repo/],
  ["a folder", () => ({ model: scratch() }), /is not a GGUF file/],
  ["another kind of file", () => ({ model: fileOf("<html>") }), /is not a GGUF file/],
  ["an unknown setting", () => ({ extraBody: { topk: 1 } }), /no extraBody.topk. It takes top_k/],
  ["a wrong setting", () => ({ extraBody: { top_p: 7 } }), /top_p must be a number from 0 to 1/],
])("refuses %s before it asks for the engine", async (_, settings, message) => {
  const host = testHost({ installed: false });
  await expect(localModel({ host, ...settings() }).ready()).rejects.toThrow(message);
  expect([host.questions, host.imported]).toEqual([[], []]);
});

test.each([
  [
    "is cut short",
    () => tinyGguf().subarray(0, 100_000),
    /Cannot load .*model.gguf: .*not within the file.*incomplete/,
  ],
  ["has no template", () => tinyGguf({ template: "" }), /no chat template/],
  ["has a broken template", () => tinyGguf({ template: "{% if" }), /chat template failed/],
])("explains a model that %s", async (_, bytes, message) => {
  await expect(localModel({ model: fileOf(bytes()) }).ready()).rejects.toThrow(message);
});
