import type { Highlighter } from "../markdown/highlight.ts";
import { type Row, type Style, THEME } from "../style.ts";
import { hangingIndent, linesOf, type Range, restyled, rowWidth, wrap } from "../text/rows.ts";

export interface DiffOptions {
  /** Colours the code, marks the words that changed, and tints the changed lines where the terminal can. */
  highlighter?: Highlighter;
  /** Tells the language, unless the diff names its files. */
  path?: string;
  /** How many lines get syntax colour and marked words, which take far longer than laying them out. By default, 2,000. */
  coloured?: number;
}

type Sign = "+" | "-" | " ";
interface Line {
  sign: Sign;
  number: number;
  text: string;
}
interface Hunk {
  lines: Line[];
  path: string;
  /** It comes after another hunk of the same file. */
  follows: boolean;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
/** What git puts under its own heading, and which tells a reader nothing more. */
const REPEATED = /^(index|---|\+\+\+) /;
const SIGNS = { "+": THEME.good, "-": THEME.bad, " ": undefined };
const TINTS = { "+": 0x2ea043, "-": 0xf85149 };
/** How much of a tint is mixed into the background. */
const STRENGTH = { line: 0.13, word: 0.33 };

/** A unified diff with line numbers, the old one for a removed line. Its signs say all that its colours do. */
export function diffRows(diff: string, width: number, options: DiffOptions = {}): Row[] {
  const { highlighter, path = "" } = options;
  const parts = parse(diff, path);
  const last = parts.reduce(
    (most, part) => ("lines" in part ? part.lines.reduce((most, { number }) => Math.max(most, number), most) : most),
    0,
  );
  const digits = String(last).length;
  const background = highlighter?.askForBackground();
  let left = options.coloured ?? 2000;

  return parts.flatMap((part): Row[] => {
    if (!("lines" in part)) return wrap(part, width);
    const coloured = part.lines.slice(0, left);
    left -= coloured.length;
    const code = highlighted(coloured, part.path, highlighter);
    const marks = markedWords(coloured, highlighter);
    const rows = part.lines.flatMap((line) => {
      const { sign, number, text } = line;
      const look = lookOf(sign, background);
      const styled = restyled(code.get(line) ?? [[text]], marks.get(line) ?? [], look.text);
      const gutter: Row = [
        [String(number).padStart(digits), look.gutter ?? THEME.quiet],
        [` ${sign} `, look.gutter],
      ];
      const rows = hangingIndent(wrap(styled, width - digits - 3, { exact: true }), gutter, [
        [" ".repeat(digits + 3), look.fill],
      ]);
      return look.fill
        ? rows.map((row): Row => [...row, [" ".repeat(Math.max(0, width - rowWidth(row))), look.fill]])
        : rows;
    });
    return part.follows ? [[["⋮".padStart(digits), THEME.quiet]], ...rows] : rows;
  });
}

/** The hunks, and the lines around them. */
function parse(diff: string, path: string): (Hunk | Row)[] {
  const parts: (Hunk | Row)[] = [];
  let [old, now, oldLeft, nowLeft] = [0, 0, 0, 0];
  let hunk: Hunk | undefined;
  let named = false;
  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const range = HUNK.exec(line);
    const sign = line[0];
    if (range) {
      [old = 0, oldLeft = 0, now = 0, nowLeft = 0] = range.slice(1).map((number) => Number(number ?? 1));
      hunk = { lines: [], path, follows: hunk !== undefined };
      parts.push(hunk);
    } else if (hunk && oldLeft + nowLeft > 0 && (sign === "+" || sign === "-" || sign === " ")) {
      // A remark on a missing newline has cut the hunk in two.
      if (parts.at(-1) !== hunk) {
        hunk = { lines: [], path, follows: false };
        parts.push(hunk);
      }
      hunk.lines.push({ sign, number: sign === "-" ? old : now, text: line.slice(1) });
      if (sign !== "+") [old, oldLeft] = [old + 1, oldLeft - 1];
      if (sign !== "-") [now, nowLeft] = [now + 1, nowLeft - 1];
    } else {
      if (sign !== "\\") hunk = undefined;
      named ||= line.startsWith("diff --git ");
      path = /^(?:---|\+\+\+) (?!\/dev\/null)([^\t]*)/.exec(line)?.[1] ?? path;
      if (!named || !REPEATED.test(line)) parts.push([[line, line.startsWith("diff ") ? THEME.strong : THEME.quiet]]);
    }
  }
  return parts.map((part) => ("lines" in part ? { ...part, lines: withoutReturns(part.lines) } : part));
}

/** CRLF is worth showing only beside lines that lack it. */
function withoutReturns(lines: Line[]): Line[] {
  const isUniform = lines.every(({ text }) => text.endsWith("\r"));
  return isUniform ? lines.map((line) => ({ ...line, text: line.text.slice(0, -1) })) : lines;
}

/** Each side is coloured as a whole, since a string or a comment may span lines. */
function highlighted(lines: Line[], path: string, highlighter?: Highlighter): Map<Line, Row | undefined> {
  const language = /\w+(?="?$)/.exec(path)?.[0];
  const code = new Map<Line, Row | undefined>();
  for (const sign of highlighter ? ["-", "+"] : []) {
    if (sign === "-" && !lines.some((line) => line.sign === sign)) continue;
    const side = lines.filter((line) => line.sign === sign || line.sign === " ");
    const rows = linesOf(highlighter?.highlight(side.map(({ text }) => text).join("\n"), language) ?? []);
    for (const [index, line] of side.entries()) code.set(line, rows[index]);
  }
  return code;
}

function markedWords(lines: Line[], highlighter?: Highlighter): Map<Line, Range[] | undefined> {
  const marks = new Map<Line, Range[] | undefined>();
  const signs = lines.map(({ sign }) => sign).join("");
  for (const { index, 0: run } of signs.matchAll(/(?<!-)-+\++/g)) {
    const changed = lines.slice(index, index + run.length);
    const side = (wanted: Sign) => changed.flatMap(({ sign, text }) => (sign === wanted ? text : []));
    const ranges = highlighter?.changedWords(side("-"), side("+")) ?? [];
    for (const [at, line] of changed.entries()) marks.set(line, ranges[at]);
  }
  return marks;
}

interface Look {
  text(syntax: Style | undefined, marked: boolean): Style | undefined;
  gutter?: Style;
  /** For the rest of the row. */
  fill?: Style;
}

/** Without a known background to tint, the colour of the text has to say what changed. */
function lookOf(sign: Sign, background: number | undefined): Look {
  if (sign === " ") return { text: (syntax) => syntax };
  const gutter = SIGNS[sign];
  if (background === undefined)
    return {
      gutter,
      text: (syntax, marked) => (marked ? { ...gutter, inverse: true } : sign === "-" ? gutter : (syntax ?? gutter)),
    };
  const [bg, strong] = [STRENGTH.line, STRENGTH.word].map((share) => mix(background, TINTS[sign], share));
  return {
    gutter: { ...gutter, bg },
    fill: { bg },
    // Mid-tones are hard to read on the stronger tint.
    text: (syntax, marked) => (marked ? { bg: strong } : { ...syntax, bg }),
  };
}

function mix(under: number, over: number, share: number): number {
  const part = (rgb: number, shift: number) => (rgb >> shift) & 255;
  return [16, 8, 0].reduce(
    (rgb, shift) => rgb | (Math.round(part(under, shift) * (1 - share) + part(over, shift) * share) << shift),
    0,
  );
}
