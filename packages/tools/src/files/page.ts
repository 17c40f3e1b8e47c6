import type { Limits } from "../limits.ts";
import { count, formatSize } from "../text/amounts.ts";
import { LineBudget, sliceChars } from "../text/clip.ts";
import { showControls, showName } from "../text/control-pictures.ts";

export interface PageRequest extends Limits {
  /** From 1. */
  first: number;
}

/** A larger file is not read to its end just to count its lines. */
const COUNTED_BYTES = 8 * 1024 * 1024;
const MAX_RAW_CHARS = 1024 * 1024;

/** Numbered lines, then a note on what is left. Memory is bounded by the page, however long the text or a line. */
export async function textPage(chunks: AsyncIterable<string>, size: number, request: PageRequest): Promise<string> {
  const { first, pageBytes, pageLines, lineChars } = request;
  const page = new LineBudget(pageBytes);
  let total = 0;
  let full = false;
  let clipped: number | undefined;
  let line = "";
  let length = 0;

  const endLine = () => {
    total++;
    if (total >= first && !full) {
      const text = length === line.length ? line.replace(/\r$/, "") : line;
      const long = text.length > lineChars;
      const shown = long ? sliceChars(text, 0, lineChars) : text;
      const rest = long ? `[… ${count(length - shown.length, "more character")}]` : "";
      full = page.lines.length === pageLines || !page.add(`${total}\t${showControls(shown)}${rest}`);
      if (long && !full) clipped ??= total;
    }
    line = "";
    length = 0;
  };

  for await (const chunk of chunks) {
    for (let from = 0; from < chunk.length; ) {
      const newline = chunk.indexOf("\n", from);
      const to = newline === -1 ? chunk.length : newline;
      if (total + 1 >= first && !full) line += chunk.slice(from, Math.min(to, from + lineChars + 1 - line.length));
      length += to - from;
      if (newline !== -1) endLine();
      from = to + 1;
    }
    if (full && size > COUNTED_BYTES) break;
  }
  if (length > 0) endLine();

  if (total === 0) return "[The file is empty.]";
  if (first > total) throw pastTheEnd(first, total);
  const notes = [];
  if (clipped) {
    const command = `sed -n ${clipped}p FILE | cut -c ${lineChars + 1}-${2 * lineChars}`;
    notes.push(`[Long lines are clipped. See more with grep, or with bash: ${command}]`);
  }
  if (full) notes.push(moreNote("Lines", first, page, size > COUNTED_BYTES ? `a ${formatSize(size)} file` : total));
  return [...page.lines, ...notes].join("\n");
}

/** The lines as they are, but with LF endings. It gives all that were asked for or throws, since a part could pass for all. */
export async function rawText(
  chunks: AsyncIterable<string>,
  { first, pageLines, lineChars }: PageRequest,
): Promise<string> {
  let text = "";
  let total = 0;
  for await (const line of linesOf(chunks, lineChars + 2)) {
    if (++total < first) continue;
    const bare = line.replace(/\r?\n?$/, "");
    if (bare.length > lineChars) throw new Error("The file has lines too long to pass on.");
    text += showControls(bare) + (line.endsWith("\n") ? "\n" : "");
    if (text.length > MAX_RAW_CHARS) throw new Error("The file is too long to pass on: more than 1 MB.");
    if (total - first + 1 === pageLines) break;
  }
  if (total > 0 && first > total) throw pastTheEnd(first, total);
  return text;
}

/** Each line with its newline, and at most `most` characters before that. */
async function* linesOf(chunks: AsyncIterable<string>, most: number): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of chunks) {
    const lines = (rest + chunk).split("\n").map((line) => line.slice(0, most));
    rest = lines.pop() ?? "";
    for (const line of lines) yield `${line}\n`;
  }
  if (rest) yield rest;
}

const pastTheEnd = (first: number, total: number) =>
  new Error(`offset ${first} is past the end: the file has ${count(total, "line")}.`);

export function folderPage(names: string[], { first, pageBytes, pageLines }: PageRequest): string {
  if (names.length === 0) return "[The folder is empty.]";
  if (first > names.length) throw new Error(`offset ${first} is past the last entry, which is ${names.length}.`);
  const page = new LineBudget(pageBytes);
  for (const name of names.slice(first - 1, first - 1 + pageLines)) page.add(showName(name));
  const more = first + page.lines.length <= names.length;
  return [...page.lines, ...(more ? [moreNote("Entries", first, page, names.length)] : [])].join("\n");
}

function moreNote(things: string, first: number, page: LineBudget, whole: string | number): string {
  const next = first + page.lines.length;
  return `[${things} ${first}-${next - 1} of ${whole}. Continue with offset ${next}.]`;
}
