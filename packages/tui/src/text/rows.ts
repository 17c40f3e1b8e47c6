import type { Row, Span, Style } from "../style.ts";
import { graphemes, graphemeWidth, textWidth } from "./graphemes.ts";
import { sanitize } from "./sanitize.ts";

export interface Cell {
  text: string;
  width: number;
  style?: Style;
}

/** From the first index up to the second. */
export type Range = [start: number, end: number];

const STRETCH_CELLS = 4096;

export function rowWidth(row: Row): number {
  return row.reduce((sum, [text]) => sum + textWidth(text), 0);
}

export function rowText(row: Row): string {
  return row.map(([text]) => text).join("");
}

/** One row of at most `width` cells, which ends in `mark` if something was cut. */
export function clip(row: Row, width: number, mark = "…"): Row {
  // No cell needs more code units than this, but for a pile of marks.
  const most = 16 * (width + 1);
  const safe = row.map(([text, style]): Span => [sanitize(text.slice(0, most)).replaceAll("\n", " "), style]);
  if (rowWidth(safe) <= width) return safe;
  const cells = cellsOf(safe);
  const end = countFitting(cells, width - mark.length);
  return width < 1 ? [] : [...spansOf(cells.slice(0, end)), [mark, cells[end]?.style]];
}

/** Breaks at newlines, and then between words. `exact` keeps every space and breaks anywhere, as code needs. */
export function wrap(text: Row, width: number, { exact = false } = {}): Row[] {
  return linesOf(text.map(([text, style]) => [sanitize(text), style])).flatMap((line) =>
    rowWidth(line) <= width ? [line] : breakLine(line, width, exact),
  );
}

/** A stretch at a time, so that a line of megabytes never becomes millions of cells at once. */
function breakLine(line: Row, width: number, exact: boolean): Row[] {
  const rows: Row[] = [];
  let open: Cell[] = [];
  const flush = () => {
    const broken = breakCells(open, width, exact);
    open = broken.pop() ?? [];
    for (const row of broken) rows.push(spansOf(row));
  };
  for (const [whole, style] of line) {
    for (const text of graphemes(whole)) {
      open.push({ text, width: graphemeWidth(text), style });
      if (open.length % STRETCH_CELLS === 0) flush();
    }
  }
  flush();
  return [...rows, spansOf(open)];
}

/** Puts `first` before the first row, and `rest` before the others: by default, as many spaces. */
export function hangingIndent(rows: readonly Row[], first: Row, rest: Row = [[" ".repeat(rowWidth(first))]]): Row[] {
  return rows.map((row, index) => [...(index === 0 ? first : rest), ...row]);
}

/** `left` and `right` at the two ends of a row. What does not fit is cut from the left one. */
export function alignLeftAndRight(left: Row, right: Row, width: number): Row {
  const kept = clip(left, Math.max(0, width - rowWidth(right) - 1));
  return [...kept, [" ".repeat(Math.max(0, width - rowWidth(kept) - rowWidth(right)))], ...right];
}

/** Gives each piece of a row the style that `restyle` makes of its own, and of whether it lies in one of `ranges`. */
export function restyled(
  row: Row,
  ranges: readonly Range[],
  restyle: (style: Style | undefined, marked: boolean) => Style | undefined,
): Row {
  const edges = ranges.flat();
  let at = 0;
  return row.flatMap(([text, style]) => {
    const start = at;
    at += text.length;
    const cuts = [start, ...edges.filter((edge) => edge > start && edge < at)];
    return cuts.map((cut, index): Span => {
      const marked = ranges.some(([from, to]) => cut >= from && cut < to);
      return [text.slice(cut - start, (cuts[index + 1] ?? at) - start), restyle(style, marked)];
    });
  });
}

export function linesOf(text: Row): Row[] {
  const lines: Span[][] = [[]];
  for (const [whole, style] of text) {
    for (const [index, part] of whole.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1)?.push([part, style]);
    }
  }
  return lines;
}

function cellsOf(row: Row): Cell[] {
  return row.flatMap(([text, style]) => graphemes(text).map((text) => ({ text, width: graphemeWidth(text), style })));
}

/** How many of the first cells fit in `width`. */
export function countFitting(cells: readonly Cell[], width: number): number {
  let used = 0;
  for (const [index, cell] of cells.entries()) {
    used += cell.width;
    if (used > width) return index;
  }
  return cells.length;
}

export function spansOf(cells: readonly Cell[]): Row {
  const spans: [string, Style | undefined][] = [];
  for (const { text, style } of cells) {
    const last = spans.at(-1);
    if (last && last[1] === style) last[0] += text;
    else spans.push([text, style]);
  }
  return spans;
}

/** Every cell is kept. The space at which a row breaks stays at its end, where it may be one cell too many. */
export function breakCells<Each extends Cell>(cells: readonly Each[], width: number, exact: boolean): Each[][] {
  const rows: Each[][] = [];
  let [start, used, gap, usedAtGap] = [0, 0, 0, 0];
  for (const [index, cell] of cells.entries()) {
    const hangs = !exact && cell.text === " " && used <= width;
    while (used + cell.width > width && index > start && !hangs) {
      const atGap = gap > start;
      rows.push(cells.slice(start, atGap ? gap : index));
      [start, used] = atGap ? [gap, used - usedAtGap] : [index, 0];
    }
    used += cell.width;
    // Chinese and Japanese may break after any character.
    if (!exact && (cell.text === " " || cell.width > 1)) [gap, usedAtGap] = [index + 1, used];
  }
  rows.push(cells.slice(start));
  return rows;
}
