import { expect, test } from "vitest";
import { fc } from "#test-support";
import { diffRows, rowWidth, THEME } from "../src/index.ts";
import { Highlighter } from "../src/markdown/highlight.ts";
import { clusters, texts } from "./support.ts";

const highlighter = new Highlighter();
await highlighter.load();

const hunk = (removed, added) =>
  [
    `@@ -1,${removed.length} +1,${added.length} @@`,
    ...removed.map((line) => `-${line}`),
    ...added.map((line) => `+${line}`),
  ].join("\n");

/** With the marked words in brackets. */
const marked = (removed, added) =>
  diffRows(hunk(removed, added), 80, { highlighter }).map((row) =>
    row
      .slice(2)
      .map(([text, style]) => (style?.inverse ? `[${text}]` : text))
      .join(""),
  );

test("the words that changed are marked, between the lines that are alike", () => {
  expect(marked(["let total = price * 2;"], ["// Both ways", "const total = price * two ways;"])).toEqual([
    "[let] total = price * [2];",
    "// Both ways",
    "[const] total = price * [two ways];",
  ]);
  expect(marked(["  return x"], ["    return x"])).toEqual(["[  ]return x", "[    ]return x"]);
  expect(marked(["import os"], ["print(total)"])).toEqual(["import os", "print(total)"]);
});

test("a carriage return shows only where line endings differ", () => {
  expect(marked(["a one\r"], ["a one two\r"])).toEqual(["a one", "a one[ two]"]);
  expect(marked(["same"], ["same\r"])).toEqual(["same", "same[␍]"]);
});

test("code is coloured by the file's name, also where a comment spans lines", () => {
  const diff = hunk([], ["/* if", "else */ return"]);
  const styleOf = (rows) => rows[1].filter(([text]) => /else|return/.test(text)).map(([, style]) => style);
  for (const rows of [
    diffRows(diff, 80, { highlighter, path: "src/a.ts" }),
    diffRows(`--- /dev/null\n+++ b/a.ts\n${diff}`, 80, { highlighter }).slice(2),
  ])
    expect(styleOf(rows)).toEqual([THEME.comment, THEME.keyword]);
});

test("colours and marks never change the text, and a tinted row fills the width", async () => {
  const highlighter = new Highlighter();
  await highlighter.load();
  highlighter.background = 0xffffff;
  const lines = fc.array(clusters(['"', "/*", "if ", "\t", "\x1b"]), { minLength: 1, maxLength: 4 });
  const letters = (text) => text.replace(/[\s\d+-]/g, "").replaceAll("\x1b", "␛");
  fc.assert(
    fc.property(lines, lines, fc.integer({ min: 12, max: 60 }), (old, more, width) => {
      const now = old.map((line, index) => line + (more[index] ?? ""));
      const rows = diffRows(hunk(old, now), width, { highlighter, path: "a.js" });
      expect(letters(texts(rows).join(""))).toBe(letters([...old, ...now].join("")));
      expect(new Set(rows.map(rowWidth))).toEqual(new Set([width]));
    }),
  );
});
