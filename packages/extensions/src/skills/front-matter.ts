import { type Fields, FileError } from "./fields.ts";

const OPENING = /^\s*---+[ \t]*\n/;
const CLOSING = /^(---+|\.\.\.)[ \t]*$/m;

/** The YAML library is loaded with the first file that has any. */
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
