import { expect, test } from "vitest";
import { fc } from "#test-support";
import { diffRows, rowWidth, THEME } from "../src/index.ts";
import { Highlighter } from "../src/markdown/highlight.ts";
import { Markdown } from "../src/markdown/markdown.ts";
import { inPieces, texts } from "./support.ts";

const shown = (source, width = 40) => texts(new Markdown(source).rows(width)).join("\n");

test("each kind of block is laid out", () => {
  const source = `# Title

Some **bold**, \`a < b\`, <T> &amp; [docs](https://a.example), https://b.example

3. three
4. four
   - [x] nested and long enough to wrap round

> quoted

\`\`\`sh
ls  -l

pwd
\`\`\`

| Name | N |
|---|--:|
| 漢字 | 1 |
| b | 200 |

---
`;
  expect(shown(source)).toBe(`Title

Some bold, a < b, <T> & docs
(https://a.example), https://b.example

3. three
4. four
   • [x] nested and long enough to wrap
         round

│ quoted

  ls  -l

  pwd

┌──────┬─────┐
│ Name │   N │
├──────┼─────┤
│ 漢字 │   1 │
│ b    │ 200 │
└──────┴─────┘

${"─".repeat(40)}`);
});

test("a wide table wraps its cells, and becomes a list where even that does not fit", () => {
  const source = "| Key | Meaning |\n|-|-|\n| a | several words of text |";
  expect(shown(source, 22)).toContain("│ a   │ several      │\n│     │ words of     │\n│     │ text         │");
  expect(shown(source, 12)).toBe("Key: a\nMeaning:\nseveral\nwords of\ntext");
});

test("code is coloured once the grammars have loaded, and an unknown language stays plain", async () => {
  const highlighter = new Highlighter();
  const markdown = new Markdown("```TS\nconst a = 1;\n```\n```constructor\nconst b\n```", highlighter);
  const keywords = () =>
    markdown
      .rows(40)
      .flat()
      .filter(([, style]) => style === THEME.keyword);
  expect(keywords()).toEqual([]);
  await highlighter.load();
  expect(keywords()).toEqual([["const", THEME.keyword]]);
});

test("blocks that are too long to lay out at once keep their kind and every line", () => {
  const lines = Array.from({ length: 250 }, (_, n) => `*n${n}*`);
  expect(shown(`~~~\n${lines.join("\n")}\n~~~\n*after*`)).toBe(`${lines.map((line) => `  ${line}`).join("\n")}\nafter`);
  expect(shown(lines.map((line, n) => `${n + 1}. ${line}`).join("\n"))).toBe(
    lines.map((_, n) => `${n + 1}. n${n}`).join("\n"),
  );
  expect(shown(`| h |\n|---|\n${lines.map((line) => `| ${line} |\n`).join("")}`).match(/│ n\d+ *│/g)).toHaveLength(250);
  expect(shown("😀".repeat(9001)).replaceAll("\n", "")).toBe("😀".repeat(9001));
});

test("nesting without end is shown as text", () => {
  for (const mark of ["> ", "- ", "*", "["]) expect(shown(`${mark.repeat(3000)}x`)).toContain("x");
});

test("what has streamed looks as it would have at once, and fits", () => {
  const parts = [
    "\n",
    "\n",
    "\n\n",
    "word ",
    "漢😀",
    "# ",
    "- ",
    "1. ",
    "  ",
    "> ",
    "```",
    "```js\n",
    "**",
    "`",
    "|a|b|\n",
    "|-|-|\n",
    "\x1b[2J",
    "line\n".repeat(35),
  ];
  const source = fc.array(fc.constantFrom(...parts), { maxLength: 25 }).map((all) => all.join(""));
  fc.assert(
    fc.property(inPieces(source), fc.integer({ min: 10, max: 50 }), ({ whole, pieces }, width) => {
      const markdown = new Markdown();
      for (const [index, piece] of pieces.entries()) {
        markdown.append(piece);
        if (index % 3 === 0) markdown.rows(width);
      }
      expect(markdown.rows(width)).toEqual(new Markdown(whole).rows(width));
      for (const row of texts(markdown.rows(width))) expect(rowWidth([[row]])).toBeLessThanOrEqual(width);
      expect(shown(whole, width)).not.toContain("\x1b");
    }),
  );
});

test("a diff is numbered, and a removed line that looks like a header is still a line", () => {
  const diff = "--- a/x\n+++ b/x\n@@ -9,2 +9,2 @@\n same\n--- old\n+new\n@@ -20 +20,2 @@\n kept\n+more\n";
  expect(texts(diffRows(diff, 40))).toEqual([
    "--- a/x",
    "+++ b/x",
    " 9   same",
    "10 - -- old",
    "10 + new",
    " ⋮",
    "20   kept",
    "21 + more",
  ]);
});

test.for([
  ["quotes", (depth) => `${"> ".repeat(depth)}**x**`, "│"],
  ["lists", (depth) => `${"- ".repeat(depth)}**x**`, "•"],
])("%s nest 20 deep, and deeper ones are shown as written", ([, nested, mark]) => {
  expect(shown(nested(20), 80)).toBe(`${`${mark} `.repeat(20)}x`);
  expect(shown(nested(21), 80)).toBe(nested(21));
});

test("quotes that would take the parser exponential time are shown as written", () => {
  const source = Array.from({ length: 20 }, (_, n) => `${">".repeat(20 - n)} x`).join("\n");
  expect(shown(source, 80)).toBe(source);
});

test("a table has up to 50 columns, a wider one is shown as written, and a head alone is never lost", () => {
  const table = (columns) => ["|a", "|-", "|1"].map((cell) => `${cell.repeat(columns)}|`).join("\n");
  expect(shown(table(50), 300)).toContain("│ 1 │ 1 │");
  expect(shown(table(51), 300)).toBe(table(51));
  expect(shown("|first one|second one|\n|-|-|", 12)).toBe("first one\nsecond one");
});

test("of git's heading for a file, only the lines that tell something are shown", () => {
  const diff = "diff --git a/x b/x\nnew file mode 100644\nindex 00..ab\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+++ a\n";
  expect(texts(diffRows(diff, 40))).toEqual(["diff --git a/x b/x", "new file mode 100644", "1 + ++ a"]);
});
