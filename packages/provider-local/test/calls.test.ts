import { streamReply } from "@pi2/ai";
import { getLlama } from "node-llama-cpp";
import { afterAll, describe, expect, test } from "vitest";
import { collect, fc } from "#test-support";
import { callsGrammar, JSON_CALLS } from "../src/chat/call-format.ts";
import { ReplyReader } from "../src/chat/reply-reader.ts";
import { XML_CALLS } from "../src/chat/xml-calls.ts";
import { READ } from "./harness.ts";

const llama = await getLlama({ gpu: false, build: "never" });
afterAll(() => llama.dispose());

const EDIT = {
  name: "edit",
  description: "",
  parameters: {
    type: "object",
    required: ["path"],
    properties: {
      all: { type: "boolean" },
      path: { type: "string" },
      line: { type: ["integer", "null"] },
      mode: { anyOf: [{ const: "1" }, { const: 'a "b"' }, { const: 2 }] },
      where: { oneOf: [{ type: "string" }, { type: "array", items: { type: "string" } }] },
      tree: { $ref: "#/$defs/tree" },
      sizes: { type: "object", additionalProperties: { type: "number" } },
    },
    $defs: {
      tree: { properties: { name: { type: "string" }, kids: { type: "array", items: { $ref: "#/$defs/tree" } } } },
    },
  },
};

const piece = fc.constantFrom("\n", "\n</param", "</parameter>", "\n</tool_call>", "}", '"', "\\", " ", "é", "7", "\t");
const words = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));
const edits = fc
  .record(
    {
      path: words.filter((text) => !`${text}\n`.includes("\n</parameter>\n")),
      all: fc.boolean(),
      line: fc.option(fc.integer()),
      mode: fc.constantFrom("1", 'a "b"', 2),
      where: fc.oneof(fc.constantFrom("here", "7", "null"), fc.array(words)),
      tree: fc.constantFrom({}, { kids: [{ name: "a", kids: [] }], name: "b" }),
      sizes: fc.constantFrom({}, { a: 1.5, b: -2 }),
    },
    { requiredKeys: ["path"] },
  )
  .map((input) => ({ ...input }));

const asJson = (name, input) => `{"name": "${name}", "arguments": ${JSON.stringify(input)}}`;
const asXml = (name, input) => {
  const parameter = ([key, value]) =>
    `<parameter=${key}>\n${typeof value === "string" ? value : JSON.stringify(value)}\n</parameter>\n`;
  return `<function=${name}>\n${Object.entries(input).map(parameter).join("")}</function>`;
};

async function read(pieces, format = JSON_CALLS, tools = [READ, EDIT]) {
  const stream = streamReply({ info: {} }, undefined, async function* (reply) {
    const reader = new ReplyReader(reply, {
      begun: "",
      thinking: { open: "<think>", close: "</think>" },
      format,
      tools,
    });
    for (const text of pieces) yield reader.write(text);
    reader.end();
    reply.ending = "stop";
  });
  return (await collect(stream)).at(-1).message.content.map(({ id, ...part }) => part);
}

describe.each([
  ["JSON", JSON_CALLS, asJson],
  ["XML", XML_CALLS, asXml],
])("calls in %s", (_, format, spell) => {
  const body = (name, input) => `\n${spell(name, input)}\n</tool_call>`;
  /** The engine's own judgement. */
  const judge = async (...tools) => {
    const grammar = await llama.createGrammar({ grammar: callsGrammar(format, tools) });
    return (text) => grammar._testText(text);
  };

  test("that fit the schema pass the grammar and are read back, however they are cut", async () => {
    const allows = await judge(READ, EDIT);
    const calls = fc.array(edits, { minLength: 1, maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(calls, fc.integer({ min: 1, max: 30 }), async (inputs, size) => {
        const text = inputs.map((input) => body("edit", input)).join("\n<tool_call>");
        expect(allows(text)).toBe(true);
        const pieces = ["<tool_call>", ...text.match(new RegExp(`.{1,${size}}`, "gs"))];
        expect(await read(pieces, format)).toEqual(inputs.map((input) => ({ type: "tool_call", name: "edit", input })));
      }),
    );
  });

  test.each([
    ["an unknown tool", "erase", { path: "a" }],
    ["no required parameter", "edit", { all: true }],
    ["an unknown parameter", "edit", { path: "a", force: true }],
    ["a wrong type", "edit", { path: "a", line: "ten" }],
    ["a wrong choice", "edit", { path: "a", mode: "b" }],
    ["a wrong type deep inside", "edit", { path: "a", tree: { kids: [{ name: 1 }] } }],
  ])("with %s do not pass", async (_, name, input) => {
    expect((await judge(READ, EDIT))(body(name, input))).toBe(false);
  });

  test.each([
    {},
    { properties: { a: true } },
    { properties: { a: { $ref: "#/nowhere" } } },
    { properties: { a: { $ref: "#/properties/a" } } },
    { properties: { a: { anyOf: [{ $ref: "#/properties/a" }] } } },
    { properties: { a: { type: "array", items: [{ type: "number" }], enum: [] } } },
    { properties: { a: { allOf: [{ type: "array" }, { minItems: 1 }] } } },
    { properties: { b: { type: "string" } }, required: ["a"] },
    { anyOf: [{ properties: { a: { type: "array" } } }, READ.parameters] },
    { $ref: "#/definitions/input", definitions: { input: { properties: { a: { type: "array" } } } } },
    { properties: Object.fromEntries([..."a", ...Array(300).keys()].map((name) => [name, {}])) },
  ])("pass under odd schema %#", async (parameters) => {
    expect((await judge({ name: "odd", parameters }))(body("odd", { a: [1] }))).toBe(true);
  });
});

const CALL = `<tool_call>\n${asJson("read", { path: "a" })}\n</tool_call>`;
const called = { type: "tool_call", name: "read", input: { path: "a" } };
const said = (text) => ({ type: "text", text });

test.each([
  [`Write ${CALL}`, [said(`Write ${CALL}`)]],
  [`\`\`\`\n${CALL}\n\`\`\``, [said(`\`\`\`\n${CALL}\n\`\`\``)]],
  [`\`\`\`\nx\n\`\`\`\n${CALL}`, [said("```\nx\n```"), called]],
  [`<think>\nHmm.\n${CALL}`, [{ type: "thinking", text: "Hmm." }, called]],
  ["<think>\n\n</think>\n\n  Indented.\n", [said("  Indented.")]],
  ["Use <think> tags.\n<tool", [said("Use <think> tags.\n<tool")]],
])("sorts %j", async (text, parts) => {
  expect(await read([...text])).toEqual(parts);
});

test("takes nothing for a call when there are no tools", async () => {
  expect(await read([...CALL], JSON_CALLS, [])).toEqual([said(CALL)]);
});
