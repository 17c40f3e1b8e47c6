import { expect, test } from "vitest";
import { fc } from "#test-support";
import { clip, rowWidth, THEME, wrap } from "../src/index.ts";
import { graphemes } from "../src/text/graphemes.ts";
import { rowText } from "../src/text/rows.ts";
import { sanitize } from "../src/text/sanitize.ts";
import { clusters, inPieces, texts } from "./support.ts";

test.for([
  ["\x1b]0;title\x07", "␛]0;title␇"],
  ["ls\rrm -rf", "ls␍rm -rf"],
  ["a\r\n\tb", "a\n    b"],
  ["\x9b2J\u202e\ud83d", "\ufffd2J\ufffd\ufffd"],
])("%j is shown as %j", ([text, shown]) => {
  expect(sanitize(text)).toBe(shown);
});

test("sanitized text has no control but the newline, stays as it is, and is the same from any pieces", () => {
  const hostile = fc.oneof(
    fc.string({ unit: "binary" }),
    clusters(["\x1b", "\x1b]52;c;", "\x07", "\x9d", "\x1b[2J", "\0", "\u2066"]),
  );
  fc.assert(
    fc.property(inPieces(hostile), ({ whole, pieces }) => {
      const safe = sanitize(whole);
      expect(safe).not.toMatch(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/u);
      expect(sanitize(safe)).toBe(safe);
      if (!whole.includes("\r\n")) expect(pieces.map(sanitize).join("")).toBe(safe);
    }),
    { numRuns: 500 },
  );
});

test.for(
  Object.entries({
    a: 1,
    "e\u0301": 1,
    漢: 2,
    "😀": 2,
    "✅": 2,
    "❤️": 2,
    "❤": 1,
    "👨‍👩‍👧": 2,
    "🇳🇴": 2,
    "1️⃣": 2,
    "\u200b": 0,
    한: 2,
  }),
)("%s takes %i cells", ([text, width]) => expect(rowWidth([[text]])).toBe(width));

test("long text is cut into the same graphemes as by the segmenter itself", () => {
  const long = clusters().map((text) => text.repeat(12));
  fc.assert(
    fc.property(
      long,
      (text) =>
        void expect(graphemes(text)).toEqual([...new Intl.Segmenter().segment(text)].map(({ segment }) => segment)),
    ),
  );
});

test("rows break between words, and keep their styles", () => {
  expect(wrap([["one two", THEME.strong], [", three\nfour"]], 7)).toEqual([
    [["one ", THEME.strong]],
    [
      ["two", THEME.strong],
      [", ", undefined],
    ],
    [["three", undefined]],
    [["four", undefined]],
  ]);
  expect(texts(wrap([["one two three"]], 5, { exact: true }))).toEqual(["one t", "wo th", "ree"]);
});

test("wrapping loses nothing and fits, and so does clipping", () => {
  fc.assert(
    fc.property(clusters(), fc.integer({ min: 2, max: 20 }), fc.boolean(), (text, width, exact) => {
      const rows = wrap([[text]], width, { exact });
      expect(rows.map(rowText).join("")).toBe(text);
      for (const row of texts(rows)) expect(rowWidth([[row]])).toBeLessThanOrEqual(width);
      expect(rowWidth(clip([[text]], width))).toBeLessThanOrEqual(width);
    }),
    { numRuns: 500 },
  );
});

test("every colour has a contrast of 3 on both white and near-black", () => {
  const level = (digit) => (digit ? 55 + 40 * digit : 0);
  const rgb = (index) =>
    index >= 232
      ? Array(3).fill(8 + 10 * (index - 232))
      : [36, 6, 1].map((unit) => level(Math.floor((index - 16) / unit) % 6));
  const luminance = (channels) =>
    channels.reduce(
      (sum, value, at) => sum + [0.2126, 0.7152, 0.0722][at] * (value ? ((value / 255 + 0.055) / 1.055) ** 2.4 : 0),
      0.05,
    );
  for (const [name, { fg }] of Object.entries(THEME).filter(([, { fg }]) => fg)) {
    const own = luminance(rgb(fg));
    expect(Math.min(1.05 / own, own / luminance([30, 30, 30])), name).toBeGreaterThan(3);
  }
});

test("a line of any length breaks as its words would one by one", () => {
  const rows = wrap([["some 漢字 words ".repeat(2000)]], 32).map((row) => rowText(row).trimEnd());
  expect([rows.length, ...new Set(rows)]).toEqual([1000, "some 漢字 words some 漢字 words"]);
});
