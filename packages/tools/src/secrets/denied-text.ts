// Git keeps its own copy of a committed file, which no sandbox can hide from a script.
import { type Match, maskOf } from "../text/redactor.ts";
import { MIN_LENGTH, StringSet } from "../text/string-set.ts";

export const DENIED_MASK = maskOf("denied file");

/** A line without its indentation, or a piece of a long one. */
const LINE = new RegExp(String.raw`\S.{${MIN_LENGTH - 2},200}\S`, "g");

/** The lines of denied files. Other files may share some, so they are masked only in the output of a script that runs git. */
export class DeniedText {
  readonly #lines: StringSet;

  constructor(contents: Buffer[]) {
    const texts = contents.filter((bytes) => !bytes.includes(0)).map(String);
    this.#lines = new StringSet(
      texts.flatMap((text) => text.match(LINE) ?? []).filter((line) => /[\p{L}\d]/u.test(line)),
    );
  }

  find(text: string): Match[] {
    return this.#lines
      .find(text)
      .map(({ index, found }) => ({ start: index, end: index + found.length, mask: DENIED_MASK }));
  }

  unfinishedAt(text: string): number {
    return this.#lines.unfinishedAt(text);
  }
}
