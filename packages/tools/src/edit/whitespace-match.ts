// These work on units, where `trim` and `\s` are wrong: they take the byte A0 of a UTF-8 "à" for a space.
import { countNewlines } from "../text/amounts.ts";
import { LISTED, type Span } from "./matches.ts";

const SOLID = /[^ \t\r\n]+/g;
/** Bounds the search in a file that repeats itself. */
const MAX_CANDIDATES = 1000;

const isWord = (char = "") => /[\w$\x80-\uffff]/.test(char);
const isGap = (char = "") => char === " " || char === "\t" || char === "\r";

/** Drops all whitespace but one space between words, and notes where each remaining character was. */
function squeeze(text: string): { squeezed: string; origins: Uint32Array } {
  const origins = new Uint32Array(text.length);
  let squeezed = "";
  let afterWord = false;
  for (const { 0: run, index } of text.matchAll(SOLID)) {
    if (afterWord && isWord(run[0])) squeezed += " ";
    for (let at = 0; at < run.length; at++) origins[squeezed.length + at] = index + at;
    squeezed += run;
    afterWord = isWord(run.at(-1));
  }
  return { squeezed, origins };
}

/** The places that differ from `wanted` only in whitespace. */
export function findLoose(text: string, wanted: string): Span[] {
  const { squeezed: needle, origins: inWanted } = squeeze(wanted);
  if (needle === "") return [];
  const lead = wanted.slice(0, inWanted[0]);
  const trail = wanted.slice((inWanted[needle.length - 1] ?? 0) + 1);
  const { squeezed, origins } = squeeze(text);

  const spans: Span[] = [];
  let candidates = 0;
  for (let at = squeezed.indexOf(needle); at !== -1 && spans.length <= LISTED; at = squeezed.indexOf(needle, at + 1)) {
    if (++candidates > MAX_CANDIDATES) return spans.length > 1 ? spans : [];
    const first = origins[at] ?? 0;
    const last = origins[at + needle.length - 1] ?? 0;
    const start = widen(text, first, -1, lead);
    const end = widen(text, last, 1, trail);
    if (start !== undefined && end !== undefined) spans.push({ start, end: end + 1 });
  }
  return spans;
}

/**
 * Moves one edge of a match outwards over the whitespace that stands for `margin`, the quote's own on that side.
 * Fails where the edge cuts a word, or is in mid-line though the quote's is not: `  x = 1\n` is not in `max = 10`.
 */
function widen(text: string, edge: number, step: 1 | -1, margin: string): number | undefined {
  if (isWord(text[edge]) && isWord(text[edge + step])) return undefined;
  const skipGap = (from: number) => {
    let at = from;
    while (isGap(text[at + step])) at += step;
    return at;
  };
  let newlines = countNewlines(margin);
  let reach = skipGap(edge);
  const atLineEdge = (text[reach + step] ?? "\n") === "\n";
  const isIndent = step === -1 && margin !== "" && margin !== " ";
  if (!atLineEdge && (newlines > 0 || isIndent)) return undefined;
  if (newlines === 0) return margin !== "" || (step === -1 && atLineEdge) ? reach : edge;
  for (; newlines > 0 && text[skipGap(reach) + step] === "\n"; newlines--) reach = skipGap(reach) + step;
  return reach;
}
