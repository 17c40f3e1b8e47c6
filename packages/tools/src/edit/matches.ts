import { countNewlines } from "../text/amounts.ts";

export interface Span {
  start: number;
  end: number;
}

/** How many places a message lists. A search that only has to prove ambiguity stops one later. */
export const LISTED = 10;

/** With `all`, every match that can be replaced. Without, overlapping ones too: `aa` is ambiguous in `aaa`. */
export function findExact(text: string, wanted: string, all = false): Span[] {
  const spans: Span[] = [];
  for (
    let start = text.indexOf(wanted);
    start !== -1;
    start = text.indexOf(wanted, start + (all ? wanted.length : 1))
  ) {
    if (spans.push({ start, end: start + wanted.length }) > LISTED && !all) break;
  }
  return spans;
}

/** "line 3", or "lines 3, 8". */
export function listLines(text: string, spans: Span[]): string {
  let line = 1;
  const numbers = spans.slice(0, LISTED).map(({ start }, index) => {
    line += countNewlines(text.slice(spans[index - 1]?.start ?? 0, start));
    return line;
  });
  const distinct = [...new Set(numbers)];
  return `${distinct.length > 1 ? "lines" : "line"} ${distinct.join(", ")}${spans.length > LISTED ? " and more" : ""}`;
}
