/** An error in a file that a user wrote. The message follows `file:line: `. */
export class FileError extends Error {
  readonly line?: number;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** A top-level key of a YAML text, with all that follows its colon up to the next key. */
export interface Field {
  key: string;
  source: string;
  line: number;
}

/** By `plainKey`. */
export type Fields = Map<string, Field>;

export const MAX_FIELD_CHARS = 32 * 1024;
const OPENING = /^\s*---+[ \t]*\n/;
const CLOSING = /^(---+|\.\.\.)[ \t]*$/m;
const KEY = /^(["']?)(\w[\w-]*)\1[ \t]*:(?!\/\/)/;
const NO_CONTENT = /^\s*(#|$)|^(---|\.\.\.)\s*$/;
const NOT_A_KEY = "expected a key and its value, such as name: review, in line with the other keys";

/** So that `Input-Schema`, `inputSchema` and `input_schema` are one key. */
export const plainKey = (key: string) => key.toLowerCase().replace(/[\s_-]/g, "");

export function splitFrontMatter(text: string): { fields: Fields; body: string } {
  const [opening] = OPENING.exec(text) ?? [];
  if (!opening) return { fields: new Map(), body: text.trim() };
  const firstLine = opening.split("\n").length;
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) throw new FileError("the front matter has no end. Close it with a line of ---", firstLine - 1);
  return {
    fields: splitFields(rest.slice(0, closing.index), firstLine),
    body: rest.slice(closing.index + closing[0].length).trim(),
  };
}

/**
 * Each field is read apart from the others, and only if it is needed. Front matter that other agents accept is often
 * not YAML, and what pi2 does not use must not keep a file from loading.
 */
export function splitFields(text: string, firstLine = 1): Fields {
  const lines = text.split("\n");
  const margin = lines.find((line) => !NO_CONTENT.test(line))?.search(/\S/) ?? 0;
  const indent = new RegExp(`^\\s{0,${margin}}`);
  const fields: Fields = new Map();
  let current: Field | undefined;
  for (const [index, indented] of lines.entries()) {
    const [content, line] = [indented.replace(indent, ""), firstLine + index];
    const [head, , key] = KEY.exec(content) ?? [];
    if (head && key) {
      if (fields.has(plainKey(key))) throw new FileError(`${key} is given twice. Keep one`, line);
      current = { key, source: content.slice(head.length), line };
      fields.set(plainKey(key), current);
    } else if (current) {
      current.source += `\n${/^#|^(---|\.\.\.)\s*$/.test(content) ? "" : content}`;
    } else if (!NO_CONTENT.test(content)) {
      throw new FileError(content.startsWith("```") ? "remove the ``` lines" : NOT_A_KEY, line);
    }
  }
  return fields;
}

/** A field that can only be text is taken as it stands, so `a: b`, `[file] [line]` and `colour #fff` lose nothing. */
export async function textIn(field: Field | undefined): Promise<string> {
  const source = field?.source.trim() ?? "";
  const [blockHeader = ""] = /^[|>][-+\d]{0,2}[ \t]*(#.*)?(\n|$)/.exec(source) ?? [];
  const quoted = /^["']/.test(source) && (await unquoted(source));
  return oneLine(typeof quoted === "string" ? quoted : source.slice(blockHeader.length));
}

/** For a name or a switch, after which `#` does start a comment. */
export async function wordIn(field: Field | undefined): Promise<string> {
  // It is one line, so another is a key gone wrong, which must not be taken for part of it.
  const [, extra] = (field?.source.split("\n") ?? []).flatMap((line, index) => (NO_CONTENT.test(line) ? [] : index));
  if (field && extra) throw new FileError(NOT_A_KEY, field.line + extra);
  return (await textIn(field)).replace(/(^| )#.*/, "");
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** The text of a quoted string, if `source` is one and nothing more. */
async function unquoted(source: string): Promise<string | undefined> {
  const { isScalar, parseDocument } = await import("yaml");
  const { contents, errors } = parseDocument(source.slice(0, MAX_FIELD_CHARS), { prettyErrors: false });
  return errors.length === 0 && isScalar(contents) ? String(contents.value) : undefined;
}
