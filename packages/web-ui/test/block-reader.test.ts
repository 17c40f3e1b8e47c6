import { Lexer, Parser } from "marked";
import { expect, test } from "vitest";
import { fc } from "#test-support";
import { BlockReader, linksIn, SLICE_CHARS } from "../src/parts/markdown/block-reader.ts";

/** The HTML of what is on show once the pieces have come, and the most text that one step gave to draw. */
function read(pieces, links) {
  const reader = new BlockReader(links);
  let [closed, open, most] = [[], [], 0];
  for (const piece of pieces) {
    for (reader.unread += piece; reader.unread; ) {
      const step = reader.step();
      closed.push(...step.closed);
      open = step.open;
      most = Math.max(most, [...step.closed, ...open].map(({ raw }) => raw).join("").length);
    }
  }
  return { html: Parser.parse([...closed, ...open]), most };
}

const lines = (line, between = "\n") => Array.from({ length: 3000 }, (_, n) => line(n)).join(between);

test("however a text is cut, it comes to the blocks of the whole", () => {
  const block = fc.constantFrom(
    ...["# Title", "Some **bold**\ntext 😀", "Under\n===", "- a\n- b\n  - c", "1. one\n\n2. two\n\n   more", "---"],
    ...["```js\na\n\n\nb\n```", "    code", "> q\n> r", "| a | b |\n|--|--|\n| 1 | 2 |", "<div>\nx\n</div>"],
  );
  const ending = fc.constantFrom("\n", "\r\n");
  fc.assert(
    fc.property(fc.array(block), ending, fc.integer({ min: 1, max: 40 }), (blocks, newline, size) => {
      const text = blocks.join("\n\n").replaceAll("\n", newline);
      const pieces = text.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];
      expect(read(pieces).html).toBe(Parser.parse(Lexer.lex(text)));
    }),
  );
});

test.each([
  ["paragraphs", lines((n) => `Line **${n}** is here`, "\n\n"), /<p>Line <strong>(\d+)/g],
  [
    "one paragraph",
    lines((n) => `This is a line, **${n}**, and it goes on ${"and on ".repeat(6)}for a while`),
    /<strong>(\d+)/g,
  ],
  ["a list", lines((n) => `${n + 1}. Item\n      of **${n}**`), /<li>Item\s+of <strong>(\d+)/g],
  ["a table", `| a | b |\n|--|--|\n${lines((n) => `| ${n} | some words |`)}`, /<td>(\d+)/g],
  ["a quotation", lines((n) => `> Line **${n}** is here\n>`), /<p>Line <strong>(\d+)/g],
])("no step is long, and nothing is lost, in %s", (_, text, numbered) => {
  const { html, most } = read([text]);
  expect(most).toBeLessThan(2.1 * SLICE_CHARS);
  expect([...html.matchAll(numbered)].map(([, n]) => n).join()).toBe(lines(String, ","));
});

test("long code stays one block, and a link may be defined long after its use", () => {
  const text = `See [it][A].\n\n\`\`\`\n${lines((n) => `line ${n} of the code`)}\n\`\`\`\n\n[a]: https://a.example`;
  expect(read([text], linksIn(text)).html).toBe(Parser.parse(Lexer.lex(text)));
});
