import type { Row, Style } from "../style.ts";
import { sanitize } from "./sanitize.ts";

const CODES = { bold: 1, dim: 2, italic: 3, underline: 4, inverse: 7 } as const;

export const backgroundCode = (rgb = 0) => `48;2;${(rgb >> 16) & 255};${(rgb >> 8) & 255};${rgb & 255}`;

/** A row for printing outside the console. */
export function toAnsi(row: Row, { colour = true } = {}): string {
  const spans = row.map(([text, style]) => {
    const codes = style ? codesOf(style, colour) : "";
    return codes ? `\x1b[${codes}m${sanitize(text)}\x1b[m` : sanitize(text);
  });
  return spans.join("").trimEnd();
}

function codesOf(style: Style, colour: boolean): string {
  const marks = Object.entries(CODES).flatMap(([name, code]) => (style[name as keyof typeof CODES] ? code : []));
  const colours = [style.bg !== undefined && backgroundCode(style.bg), style.fg !== undefined && `38;5;${style.fg}`];
  return [...marks, ...(colour ? colours.filter(Boolean) : [])].join(";");
}
