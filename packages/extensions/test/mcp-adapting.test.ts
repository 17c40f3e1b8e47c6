import { schemaProblems } from "@pi2/agent-core/internal";
import { MAX_DEPTH, nestsDeeperThan } from "@pi2/ai/internal";
import { expect, test } from "vitest";
import { fc } from "#test-support";
import { toolName, toolPrefix } from "../src/mcp/names.ts";
import { adaptSchema } from "../src/mcp/schema.ts";

const name = fc.oneof(fc.string({ unit: "grapheme", maxLength: 80, size: "max" }), fc.stringMatching(/^[a_.-]{0,70}$/));

test("any name becomes one that services take, under its own server's prefix", () => {
  fc.assert(
    fc.property(name, name, name, (server, tool, other) => {
      expect(toolName(server, tool)).toMatch(/^[\w-]{1,64}$/);
      expect(toolName(server, tool).startsWith(toolPrefix(server))).toBe(true);
      expect(toolPrefix(server).slice("mcp__".length)).toMatch(/^[^_]+(_[^_]+)*__$/);
      expect(toolName(server, tool) === toolName(server, other)).toBe(tool === other);
    }),
    { numRuns: 500 },
  );
});

test("names are stable, since rules and sessions hold them", () => {
  expect(toolName("files", "read-file")).toBe("mcp__files__read-file");
  expect(toolName("my docs", "pages.find")).toBe("mcp__my_docs__pages_find_7e44a1");
});

test.each([
  [{ type: "array" }, { type: "array", items: {} }],
  [
    { type: "array", items: [{ type: "string" }] },
    { type: "array", items: {} },
  ],
  [{ type: "str", required: true, id: "x", enum: [] }, {}],
  [{ type: "STRING", nullable: true }, { type: ["string", "null"] }],
  [{ minimum: 0, exclusiveMinimum: true, maxLength: -1 }, { minimum: 0 }],
  [
    { description: "An id.", format: "uuid", pattern: "\\-(" },
    { description: "An id. (format: uuid) (pattern: \\-()" },
  ],
  [
    { oneOf: [{ const: "a" }, { enum: [1, 2] }, true] },
    { anyOf: [{ enum: ["a"] }, { description: "(one of: [1,2])" }, {}] },
  ],
  [
    { properties: { a: {} }, required: ["a", "a", "b"] },
    { properties: { a: {} }, required: ["a"] },
  ],
  [{ $ref: "https://example.com/schema", description: "Far." }, { description: "Far." }],
  [{ $ref: "#/$defs/a%20node" }, { type: "object", properties: { next: {} } }],
])("the parameter %j is offered as %j", (given, offered) => {
  const $defs = { "a node": { type: "object", properties: { next: { $ref: "#/$defs/a%20node" } } } };
  expect(adaptSchema({ $schema: "x", $defs, properties: { p: given } }).parameters).toEqual({
    type: "object",
    properties: { p: offered },
  });
});

test("a root that is missing, a reference or a union becomes a plain object", () => {
  const one = (key) => ({ properties: { [key]: {} }, additionalProperties: false });
  expect(adaptSchema(undefined).parameters).toEqual({ type: "object", properties: {} });
  expect(adaptSchema({ $ref: "#/definitions/x", definitions: { x: one("a") } }).parameters).toMatchObject(one("a"));
  expect(adaptSchema({ oneOf: [one("a"), one("b")] }).parameters).toEqual({
    type: "object",
    properties: { a: {}, b: {} },
  });
});

test("a parameter with a refused name is renamed, and named back in the call", () => {
  const { parameters, restore } = adaptSchema({ properties: { $top: {}, _top: {} }, required: ["$top"] });
  const [renamed] = parameters.required;
  expect(renamed).toMatch(/^_top_\w{6}$/);
  expect(restore({ [renamed]: 1, _top: 2 })).toEqual({ $top: 1, _top: 2 });
});

test("references that fan out stay small", () => {
  const level = (n) => ({ anyOf: Array(10).fill({ $ref: `#/$defs/${n + 1}` }) });
  const $defs = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [n, level(n)]));
  expect(JSON.stringify(adaptSchema({ $defs, properties: { a: level(0) } }).parameters).length).toBeLessThan(20_000);
});

test("whatever a schema holds, the adapted one compiles, and adapting it again changes nothing", async () => {
  const keywords =
    "type items prefixItems properties required enum const anyOf oneOf allOf $ref nullable pattern id minimum exclusiveMinimum minLength additionalProperties default";
  const { schema } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("array", "object", "null", "#", "#/items", "(", 1, -1.5, true, null),
      tie("schema"),
      fc.array(tie("value"), { maxLength: 3 }),
    ),
    schema: fc.dictionary(fc.constantFrom(...keywords.split(" ")), tie("value"), { maxKeys: 5 }),
  }));
  await fc.assert(
    fc.asyncProperty(schema, async (given) => {
      const { parameters } = adaptSchema({ ...given, properties: { given } });
      expect(await schemaProblems(parameters, {})).toEqual([]);
      expect(adaptSchema(parameters).parameters).toEqual(parameters);
    }),
    { numRuns: 200 },
  );
});

test("however deep a schema and its defaults are, the wires take the adapted one", () => {
  const lists = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels));
  for (const levels of [12, 100]) {
    let schema = {};
    for (let level = 0; level < 40; level++) schema = { properties: { a: schema }, default: lists(levels) };
    const { parameters } = adaptSchema(schema);
    expect(nestsDeeperThan(MAX_DEPTH, parameters)).toBe(false);
    expect(parameters.properties.a.default).toEqual(levels === 12 ? lists(12) : undefined);
  }
});
