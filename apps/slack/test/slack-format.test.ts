import { expect, test } from "vitest";
import { fc } from "#test-support";
import { format, formatShort, PART_LENGTH } from "../src/slack/format.ts";

const unescaped = (text: string) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

test.each([
  ["# A **title**\n\n**bold** *slanted* ~~gone~~ `a < b`", "*A title*\n\n*bold* _slanted_ ~gone~ `a &lt; b`"],
  ["- one\n  - two\n- [x] done\n\n3. third\n4. fourth", "• one\n    • two\n☑ done\n\n3. third\n4. fourth"],
  ["> said\n> twice", "> said\n> twice"],
  ["```ts\nif (a && b) x = **y**;\n```", "```\nif (a &amp;&amp; b) x = **y**;\n```"],
  ["````\n```\nrm *\n````", "```\n`\u200b`\u200b`\nrm *\n```"],
  ["1. Run:\n   ```\n   ls\n   ```", "1. Run:\n```\nls\n```"],
  ["| a | bb |\n|-|-|\n| ccc | `d` |", "```\na    bb\n-    --\nccc  d\n```"],
  ["[docs](https://a.test/?x=1&y=2) https://b.test", "<https://a.test/?x=1&amp;y=2|docs> <https://b.test>"],
  ["[all](!channel) [you](@U1) [file](src/a.ts)", "all (!channel) you (@U1) file (src/a.ts)"],
  ["<!here> <@U1> @channel <b>x</b> &amp;", "&lt;!here&gt; &lt;@U1&gt; @\u200bchannel &lt;b&gt;x&lt;/b&gt; &amp;amp;"],
  ["a*b + c*d in __init__.py, 2**3**4, and (**this**).", "a*b + c*d in __init__.py, 2**3**4, and (*this*)."],
  ["[https://a.test](https://b.test) www.c.test", "https://a.test (https://b.test) <http://www.c.test|www.c.test>"],
  ["one\r\ntwo snake_case_name", "one\ntwo snake_case_name"],
])("%j is written in Slack's formatting", (markdown, expected) => {
  expect(format(markdown, { links: true })).toEqual([expected]);
});

const PIECES = [
  ...["<!channel>", "<!here|here>", "<@U1>", "<!subteam^S1>", "<#C1>", "@here", "!everyone", "@U1", "&lt;", "&#60;"],
  ...["https://a.test/x", "<https://a.test|b>", "www.a.test", "a@b.test", "[x]: ", "[x]", "](", "![", "\ud83d", "😀"],
  ...[..."<>&|[]()`*_~\\!@# ", "```", "\n", "\n\n", "\n> ", "\n- ", "\n|-|-|\n", "word ".repeat(300), "&".repeat(700)],
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));

test("no text can ping, and only a post can have a link", () => {
  fc.assert(
    fc.property(texts, (text) => {
      for (const part of format(text, { links: true })) {
        expect(part.replace(/<https?:\/\/[^<>|\s]*(\|[^<>\n]+)?>/g, "")).not.toContain("<");
        expect(part).not.toMatch(/&(?!amp;|lt;|gt;)/);
        expect(part.length <= PART_LENGTH && part.trim() !== "" && part.isWellFormed()).toBe(true);
      }
      const short = formatShort(text);
      expect(short).not.toContain("<");
      expect(short.length).toBeLessThanOrEqual(PART_LENGTH);
    }),
    { numRuns: 400 },
  );
});

test("a code block keeps every character, and each of its parts is a code block", () => {
  fc.assert(
    fc.property(texts, (text) => {
      const fence = "`".repeat(100);
      const parts = format(`${fence}\n${text}\n${fence}`, { links: true });
      const inner = parts.map((part) => /^```\n((?:(?!```).)*)\n```$/s.exec(part)?.[1] ?? "NOT CODE");
      expect(unescaped(inner.join("")).replace(/[\n\u200b]/g, "")).toBe(text.toWellFormed().replaceAll("\n", ""));
    }),
  );
});

test("text that nests too deeply for the parser is still shown", () => {
  expect(format(`${">".repeat(11_000)} end`).join("")).toContain("end");
});
