import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fc } from "#test-support";
import { KEY, MASK, numbered, toolsIn, utf16be, utf16le } from "./harness.ts";

async function edit(content: string | Buffer, old_string: string, new_string: string, more = {}) {
  const { call, bytes } = toolsIn({ f: content });
  const result = await call("edit_file", { path: "f", old_string, new_string, ...more });
  if (result.isError) expect(bytes("f").equals(Buffer.from(content))).toBe(true);
  return { ...result, after: bytes("f") };
}

const latin1 = (text: string) => Buffer.from(text, "latin1");

test.each([
  ["CRLF", "a\r\nb", "a\nb", "a\nx\nb", "a\r\nx\r\nb"],
  ["CRLF in the quote only", "a\nb\n", "a\r\nb", "a\r\nc", "a\nc\n"],
  ["mixed endings", "a\r\nb\nc\r\nd\n", "a\nb\nc\nd", "A\nB\nC\nD", "A\r\nB\nC\r\nD\n"],
  ["mixed endings that move down", "a\r\nb\nc\r\n", "a\nb\nc\n", "new\na\nb\nc\n", "new\r\na\r\nb\nc\r\n"],
  ["mixed endings that move up", "a\r\nb\nc\r\n", "a\nb\nc\n", "b\nc\n", "b\nc\r\n"],
  ["a new line among neighbours", "a\nb\r\nc\n", "b", "b\nx", "a\nb\r\nx\r\nc\n"],
  ["a new line after an unfinished one", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
  ["a quote that starts with a newline", "a\r\nb\r\nc", "\nb", "", "a\r\nc"],
  ["a BOM", "\ufeffa\nb", "a", "x", "\ufeffx\nb"],
  ["Latin-1", latin1("x=1\n# caf\xe9"), "x=1", "x=2", latin1("x=2\n# caf\xe9")],
  ["UTF-16LE", utf16le("é\r\nb"), "é\nb", "😀\nb", utf16le("😀\r\nb")],
  ["UTF-16BE", utf16be("é\r\nb"), "é\nb", "😀\nb", utf16be("😀\r\nb")],
  ["dollar patterns", "a b c", "b", "$' $& $1 $$", "a $' $& $1 $$ c"],
  ["an escape as read_file shows it", "\x1b[31m", "␛[31m", "␛[32m", "\x1b[32m"],
])("edits with %s", async (_, before, old_string, new_string, after) => {
  expect((await edit(before, old_string, new_string)).after).toEqual(Buffer.from(after));
});

test("no byte outside the span changes, in any encoding", async () => {
  const { call, bytes, path } = toolsIn();
  const encodings = [
    { bom: [0x20], width: 1, encode: (text: string) => Buffer.from(text) },
    { bom: [0xef, 0xbb, 0xbf], width: 1, encode: (text: string) => Buffer.from(text) },
    { bom: [0xff, 0xfe], width: 2, encode: (text: string) => utf16le(text).subarray(2) },
    { bom: [0xfe, 0xff], width: 2, encode: (text: string) => utf16be(text).subarray(2) },
  ];
  const noise = fc.array(fc.oneof(fc.nat(255), fc.constantFrom(0, 10, 13, 0xd8, 0xdc)), { maxLength: 60, size: "max" });
  const words = fc.string({ unit: fc.constantFrom("a", " ", "à", "😀", "$&", "\n") });
  const cases = fc.tuple(fc.constantFrom(...encodings), noise, noise, words, words, fc.constantFrom("\n", "\r\n"));
  await fc.assert(
    fc.asyncProperty(cases, fc.boolean(), async ([{ bom, width, encode }, left, right, old, fresh, eol], loose) => {
      const head = Buffer.of(...bom, ...left.slice(left.length % width), ...encode("("));
      const tail = Buffer.from(right);
      const file = (middle: string) => Buffer.concat([head, encode(middle.replaceAll("\n", eol)), tail]);
      writeFileSync(path("f"), file(`<old${old}>\n`));
      const old_string = `<${loose ? " " : ""}old${old}>`;
      const new_string = `<new${loose ? "" : fresh}>`;
      expect((await call("edit_file", { path: "f", old_string, new_string })).text).toMatch(/^Edited/);
      expect(bytes("f")).toEqual(file(`${new_string}\n`));
    }),
    { numRuns: 300 },
  );
});

describe("a quote that differs only in whitespace", () => {
  test.each([
    [
      "spaces for tabs, with a new depth",
      "f {\n\tif (a) {\n\t\tb();\n\t}\n}\n",
      "    if (a) {\n        b();\n    }",
      "    if (a) {\n        while (c) {\n            b();\n        }\n    }",
      "f {\n\tif (a) {\n\t\twhile (c) {\n\t\t\tb();\n\t\t}\n\t}\n}\n",
    ],
    [
      "a block moved to the margin",
      "class A:\n    def f():\n        x = 1\n",
      "def f():\n  x = 1\n",
      "def f():\n  if y:\n    x = 2\n",
      "class A:\n    def f():\n        if y:\n            x = 2\n",
    ],
    [
      "a first line without its indentation",
      "a {\n\tb {\n\t\tc\n\t}\n}",
      "b {\n        c\n    }",
      "b {\n        d\n    }\n    e",
      "a {\n\tb {\n\t\td\n\t}\n\te\n}",
    ],
    ["a new outer level", "a:\n\tb:\n\t\tc\n", "        c\n", "        c\n    d\n", "a:\n\tb:\n\t\tc\n\td\n"],
    ["trailing spaces and CRLF", "a  \r\nb\r\nc\r\n", "a\nb\n", "a\nx\n", "a\r\nx\r\nc\r\n"],
    ["blank lines", "a\n\n\nb\n", "a\nb", "a\nc", "a\nc\n"],
    ["spacing within a line", "  x = f(a,  b); // à\n", "f(a,b)", "g(a)", "  x = g(a); // à\n"],
    ["a deleted line", "a\n\tb\nc\n", "  b\n", "", "a\nc\n"],
  ])("is applied in the file's indentation: %s", async (_, before, old_string, new_string, after) => {
    const result = await edit(before, old_string, new_string);
    expect(result.after.toString()).toBe(after);
    expect(result.text).toContain("differed in whitespace");
  });

  test.each([
    ["max = 1\n", "x=1"],
    ["x = 10\n", "x=1"],
    ["a.x = 1\n", "  x = 1"],
    ["x = 1 + y\n", "x = 1\n"],
    ["returnx\n", "return x"],
  ])("does not match other words: %j", async (before, old_string) => {
    expect((await edit(before, old_string, "z")).text).toContain("is not in f");
  });

  test("must be unique, even with replace_all", async () => {
    expect((await edit("\ta\n\ta\n", "  a", "  b", { replace_all: true })).text).toContain("lines 1, 2");
  });
});

describe("refusals", () => {
  test("similar words are shown, never matched", async () => {
    const { text, isError } = await edit(
      `${numbered(40)}  charge(user, 100)\n${numbered(40)}`,
      "refund(user, 500)",
      "",
    );
    expect(isError).toBe(true);
    expect(text).toContain("41\t  charge(user, 100)");
    expect(text.split("\n").length).toBeLessThan(10);
  });

  test("the nearest lines hold no key", async () => {
    const { text } = await edit(`key = ${KEY}\n`, `key = ${MASK}`, "");
    expect(text).toContain(`1\tkey = ${MASK}`);
    expect(text).toContain("mask is not in the file");
  });

  test("text that occurs twice needs replace_all", async () => {
    expect((await edit("a\nb\na\n", "a", "c")).text).toContain("at lines 1, 3");
    expect((await edit("aaa", "aa", "b")).isError).toBe(true);
    expect((await edit("a\r\nb\na\n", "a", "c\nd", { replace_all: true })).after.toString()).toBe(
      "c\r\nd\r\nb\nc\nd\n",
    );
  });

  test("an edit that is given both by itself and in the list is made once", async () => {
    const { call, path } = toolsIn({ f: "a" });
    const edit = { old_string: "a", new_string: "aa" };
    await call("edit_file", { path: "f", ...edit, edits: [edit] });
    expect(readFileSync(path("f"), "utf8")).toBe("aa");
  });

  test.each([
    [{ old_string: "", new_string: "b" }, "old_string is empty"],
    [{ old_string: "a", new_string: "a" }, "are the same"],
    [{ old_string: "a" }, "Give either"],
    [{ old_string: "a", new_string: "b", edits: [{ old_string: "a", new_string: "c" }] }, "Give either"],
    [{ edits: Array(101).fill({ old_string: "a", new_string: "b" }) }, "At most 100"],
    [{ old_string: "a", new_string: "x".repeat(2e6), replace_all: true }, "over the limit of 16 MB"],
    [{ old_string: "a", new_string: "b", path: "missing" }, "does not exist"],
    [{ old_string: "a", new_string: "b", path: "huge" }, "is 600 MB, over the limit"],
  ])("bad input is explained (%#)", async (input, message) => {
    const { call, path } = toolsIn({ f: "a".repeat(10), huge: "" });
    truncateSync(path("huge"), 600 * 1024 ** 2);
    expect(await call("edit_file", { path: "f", ...input })).toMatchObject({
      isError: true,
      text: expect.stringContaining(message),
    });
  });
});

describe("several edits", () => {
  const first = { old_string: "a", new_string: "x" };

  test("apply in order", async () => {
    const { after } = await edit("a b", "", "", { edits: [first, { old_string: "x b", new_string: "done" }] });
    expect(after.toString()).toBe("done");
  });

  test("write nothing if one fails, and name it", async () => {
    const { text } = await edit("a b", "", "", { edits: [first, { old_string: "nope", new_string: "y" }] });
    expect(text).toMatch(/^Edit 2 of 2 failed, so nothing was written/);
  });
});
