import { applyPatch } from "diff";
import { describe, expect, test } from "vitest";
import { fc } from "#test-support";
import { unifiedDiff } from "../src/edit/unified-diff.ts";
import { EscapeFilter, stripEscapes } from "../src/index.ts";
import { Redactor } from "../src/internal.ts";
import { firstBytes, lastBytes, sliceChars } from "../src/text/clip.ts";
import { pathSource, textSource, whole } from "../src/text/wildcards.ts";

const textOf = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: "max" });
const cuts = fc.array(fc.nat(), { maxLength: 12 });

function inPieces(stream: Pick<EscapeFilter, "push" | "end">, text: string, at: number[]): string {
  const edges = [0, ...at.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b)];
  return edges.map((edge, index) => stream.push(text.slice(edge, edges[index + 1]))).join("") + stream.end();
}

describe("escape sequences", () => {
  test.each([
    ["colour", "\x1b[1;31mred\x1b[0m", "red"],
    ["clearing the screen", "a\x1b[2J\x1b[?25lb", "ab"],
    ["a title", "a\x1b]0;title\x07b", "ab"],
    ["a link", "\x1b]8;;file:///x\x1b\\text\x1b]8;;\x1b\\", "text"],
    ["DCS", "a\x1bP+q544e\x1b\\b", "ab"],
    ["C1 forms", "a\x9b31m\x9d0;t\x9c\x85b", "ab"],
    ["short forms", "a\x1bc\x1b(B\x1b7b", "ab"],
    ["control characters", "a\0\x07\b\x7f\r\n\tb", "a\n\tb"],
    ["a string that the line ends", "a\x1b]0;open\nnext", "a0;open\nnext"],
    ["ordinary text", "é 日本 😀 [31m", "é 日本 😀 [31m"],
  ])("%s", (_, text, clean) => {
    expect(stripEscapes(text)).toBe(clean);
    expect(inPieces(new EscapeFilter(), text, [...Array(text.length).keys()])).toBe(clean);
  });

  test("a sequence that never ends does not hold back the text after it", () => {
    const filter = new EscapeFilter();
    expect(filter.push("\x1b]0;") + filter.push("x".repeat(5000))).toBe(`0;${"x".repeat(5000)}`);
  });

  test("any split gives the same text, with no control characters", () => {
    const pieces = [..."\x1b\x1b\x1b[]P\\(m1;a\n\r\x07\x9b\x9c\x9d", "😀", "x".repeat(2047), "1".repeat(255)];
    fc.assert(
      fc.property(textOf(...pieces), cuts, (text, at) => {
        const clean = inPieces(new EscapeFilter(), text, at);
        expect(clean).toBe(stripEscapes(text));
        expect(clean).not.toMatch(/[^\P{Cc}\n\t]/u);
      }),
      { numRuns: 2000 },
    );
  });
});

describe("Redactor", () => {
  function redactorOf(keys: Record<string, string>) {
    const redactor = new Redactor();
    for (const [name, value] of Object.entries(keys)) redactor.add(name, value);
    return redactor;
  }

  test("masks keys literally, longest first, and ignores short values", () => {
    const redactor = redactorOf({ A: "a+b.c$&(12)", B: " a+b.c$&(12)345\n", SHORT: "ollama" });
    expect(redactor.redact("a+b.c$&(12)345 a+b.c$&(12) ollama")).toBe("[REDACTED:B] [REDACTED:A] ollama");
  });

  test("a stream holds back only what could become a key, and learns of later keys", () => {
    const redactor = new Redactor();
    const stream = redactor.stream();
    redactor.add("A", "sk-12345678");
    expect([stream.push("ready\n"), stream.push("is sk-123"), stream.push("45678")]).toEqual([
      "ready\n",
      "is ",
      "[REDACTED:A]",
    ]);
  });

  test("any split gives the same text, with no key in it", () => {
    const keys = { A: "abababab", B: "ababababcc", C: "ccabccab" };
    const redactor = redactorOf(keys);
    fc.assert(
      fc.property(textOf("a", "ab", "abab", "cc", " ", ...Object.values(keys)), cuts, (text, at) => {
        const redacted = inPieces(redactor.stream(), text, at);
        expect(redacted).toBe(redactor.redact(text));
        for (const key of Object.values(keys)) expect(redacted).not.toContain(key);
      }),
      { numRuns: 2000 },
    );
  });
});

test("clipping never splits a character", () => {
  fc.assert(
    fc.property(textOf("a", "é", "日", "😀"), fc.nat(50), fc.nat(50), (text, size, end) => {
      const [head, tail] = [firstBytes(text, size), lastBytes(text, size)];
      expect(text.startsWith(head) && text.endsWith(tail)).toBe(true);
      for (const part of [head, tail]) expect(Buffer.byteLength(part)).toBeLessThanOrEqual(size);
      for (const part of [head, tail, sliceChars(text, size, end)]) expect(part.isWellFormed()).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test("wildcards match whatever they would by trying every way", () => {
  const short = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 7, size: "max" });
  fc.assert(
    fc.property(short("a", "b", "*", "*", "/", "?"), short("a", "a", "b", "/", "?"), (starry, text) => {
      const pattern = starry.replace(/\*+/g, "*");
      const asText = pattern.replaceAll("?", "\\?").replaceAll("*", ".*");
      const asPath = pattern.replaceAll("?", "[^/]").replaceAll("*", "[^/]*");
      expect(whole(textSource(pattern)).test(text)).toBe(whole(asText).test(text));
      expect(whole(pathSource(pattern)).test(text)).toBe(whole(asPath).test(text));
    }),
    { numRuns: 5000 },
  );
});

test("a diff, which looks only at the part that changed, turns the old text into the new", async () => {
  const lines = fc
    .array(fc.constantFrom("a\n", "a\n", "ab\n", "b\n", "\n"), { maxLength: 9 })
    .map((all) => all.join(""));
  await fc.assert(
    fc.asyncProperty(lines, lines, lines, lines, async (start, old, now, end) => {
      const [before, after] = [start + old + end, start + now + end];
      const diff = await unifiedDiff({ redactor: new Redactor() }, { before, after });
      expect(applyPatch(before, diff)).toBe(after);
    }),
    { numRuns: 500 },
  );
});
