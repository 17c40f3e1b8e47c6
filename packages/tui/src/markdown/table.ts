import type { Tokens } from "marked";
import { type Row, type Span, THEME } from "../style.ts";
import { clip, linesOf, rowWidth, wrap } from "../text/rows.ts";
import { inline } from "./inline.ts";

/** Narrower than this, a column is harder to read than a list. */
const MIN_COLUMN = 6;
const MAX_COLUMNS = 50;

export function table({ header, rows, align, raw }: Tokens.Table, width: number): Row[] {
  if (header.length > MAX_COLUMNS) return wrap([[raw.trimEnd()]], width);
  const head = header.map(({ tokens }) => inline(tokens, THEME.strong));
  const body = rows.map((row) => row.map(({ tokens }) => inline(tokens)));
  const wanted = head.map((_, column) =>
    Math.max(1, ...[head, ...body].flatMap((row) => linesOf(row[column] ?? []).map(rowWidth))),
  );
  const widths = shareOut(wanted, width - 3 * head.length - 1);
  if (widths.some((given, column) => given < Math.min(MIN_COLUMN, wanted[column] ?? 0))) {
    if (body.length === 0) return head.flatMap((cell) => wrap(cell, width));
    const records = body.map((row) =>
      row.flatMap((cell, column) => wrap([...(head[column] ?? []), [": "], ...cell], width)),
    );
    return records.flatMap((record, index) => (index > 0 ? [[], ...record] : record));
  }

  const rule = ([left, middle, right]: string[]): Row => [
    [`${left}${widths.map((each) => "─".repeat(each + 2)).join(middle)}${right}`, THEME.quiet],
  ];
  const draw = (cells: Row[]): Row[] => {
    const wrapped = widths.map((each, column) => wrap(cells[column] ?? [], each).map((row) => clip(row, each, "")));
    return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, line) => [
      ...widths.flatMap((each, column): Span[] => {
        const content = wrapped[column]?.[line] ?? [];
        const spare = each - rowWidth(content);
        const before = align[column] === "right" ? spare : align[column] === "center" ? spare >> 1 : 0;
        return [["│", THEME.quiet], [" ".repeat(before + 1)], ...content, [" ".repeat(spare - before + 1)]];
      }),
      ["│", THEME.quiet],
    ]);
  };
  return [rule([..."┌┬┐"]), ...draw(head), rule([..."├┼┤"]), ...body.flatMap(draw), rule([..."└┴┘"])];
}

/** The narrow columns get what they want, and the wide ones share the rest evenly. */
function shareOut(wanted: number[], room: number): number[] {
  const widths = [...wanted];
  let left = room;
  for (const [done, [column, width]] of [...wanted.entries()].sort(([, a], [, b]) => a - b).entries()) {
    widths[column] = Math.min(width, Math.floor(left / (wanted.length - done)));
    left -= widths[column];
  }
  return widths;
}
