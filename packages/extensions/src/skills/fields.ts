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

/** So that `Input-Schema`, `inputSchema` and `input_schema` are one key. */
export const plainKey = (key: string) => key.toLowerCase().replace(/[\s_-]/g, "");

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
