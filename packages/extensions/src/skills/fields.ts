import type { Json } from "@pi2/ai";

/** An error in a file that a user wrote. The message follows `file:line: `. */
export class FileError extends Error {
  readonly line?: number;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

export interface Parsed {
  value: Json;
  /** The file's line for a place in the value. */
  lineOf(...path: (string | number)[]): number;
}

/** A top-level key of a YAML text. A mistake in it counts only once it is read, so an unused key stops nothing. */
export interface Field {
  key: string;
  line: number;
  /** A scalar's value. Anything else, such as `[file] [line]`, as it was written. */
  text(): string;
  parse(): Parsed;
}

/** By `plainKey`. */
export type Fields = Map<string, Field>;

const OPENING = /^\s*---+[ \t]*\n/;
const CLOSING = /^(---+|\.\.\.)[ \t]*$/m;

/** So that `Input-Schema`, `inputSchema` and `input_schema` are one key. */
export const plainKey = (key: string) => key.toLowerCase().replace(/[\s_-]/g, "");

export const readFields = async (text: string, firstLine = 1) => (await import("./yaml.ts")).fieldsOf(text, firstLine);

export async function splitFrontMatter(text: string): Promise<{ fields: Fields; body: string }> {
  const [opening] = OPENING.exec(text) ?? [];
  if (!opening) return { fields: new Map(), body: text.trim() };
  const firstLine = opening.split("\n").length;
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) throw new FileError("the front matter has no end. Close it with a line of ---", firstLine - 1);
  return {
    fields: await readFields(rest.slice(0, closing.index), firstLine),
    body: rest.slice(closing.index + closing[0].length).trim(),
  };
}

export const textIn = (field: Field | undefined) => oneLine(field?.text() ?? "");

export const isOn = (field: Field | undefined) => /^(true|yes|on|1)$/i.test(textIn(field));

/** A YAML list, or a text such as `Read, Bash(git add *)`. Nothing if the field is absent or empty. */
export function listIn(field: Field | undefined): string[] | undefined {
  const text = field?.text().trim();
  if (!field || !text) return undefined;
  const { value } = /^(\[|-\s)/.test(text) ? field.parse() : { value: undefined };
  return Array.isArray(value) ? value.map(String) : (text.match(/(?:\([^)]*\)|\{[^}]*\}|[^\s,])+/g) ?? []);
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
