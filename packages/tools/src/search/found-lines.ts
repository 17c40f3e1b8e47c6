/** A line that ripgrep printed: a match, or context for one. */
export interface FoundLine {
  path: string;
  number: number;
  isMatch: boolean;
  /** All of the line, or of a huge one the part around its first match. */
  bytes: Buffer;
  /** Where that match starts in `bytes`. */
  column: number;
}

/** Kept on each side of a match: far more than is shown, so that a key near it is whole when it is redacted. */
const MARGIN = 16 * 1024;
/** `./path NUL line:column:` for a match, and `./path NUL line-` for context. */
const HEADER = /^\.\/([^\0]*)\0(\d+)(?::(\d+):|-)/;
/** All that ripgrep prints without a NUL after the path. */
const NOTICE = /\(found "\\0" byte around offset \d+\)\r?$/;
const MAX_HEADER_BYTES = 4200;

/** Splits ripgrep's output into lines, in bounded memory. A notice, which has no header, comes as a string. */
export async function* foundLines(output: AsyncIterable<Buffer>): AsyncGenerator<FoundLine | string> {
  let line = new PartialLine();
  for await (const chunk of output) {
    let from = 0;
    for (let newline = chunk.indexOf(10); newline !== -1; newline = chunk.indexOf(10, from)) {
      line.append(chunk.subarray(from, newline));
      from = newline + 1;
      if (line.isInPath) {
        line.append(chunk.subarray(newline, from));
      } else {
        yield line.finish();
        line = new PartialLine();
      }
    }
    line.append(chunk.subarray(from));
  }
}

class PartialLine {
  #header: Omit<FoundLine, "bytes"> | undefined;
  #bytes: Buffer = Buffer.of();

  append(piece: Buffer): void {
    if (this.#header && this.#bytes.length >= this.#header.column + MARGIN) return;
    this.#bytes = this.#bytes.length > 0 ? Buffer.concat([this.#bytes, piece]) : piece;
    this.#header ??= this.#takeHeader();
    if (!this.#header) return;
    const dropped = Math.min(Math.max(0, this.#header.column - MARGIN), this.#bytes.length);
    this.#header.column -= dropped;
    this.#bytes = this.#bytes.subarray(dropped, dropped + this.#header.column + MARGIN);
  }

  /** Whether a line break here would be a part of the file's name. */
  get isInPath(): boolean {
    return !this.#header && !this.#bytes.includes(0) && !NOTICE.test(this.#bytes.toString("latin1"));
  }

  finish(): FoundLine | string {
    return this.#header ? { ...this.#header, bytes: this.#bytes } : this.#bytes.toString();
  }

  #takeHeader(): Omit<FoundLine, "bytes"> | undefined {
    const [header, path, number, column] = HEADER.exec(this.#bytes.toString("latin1", 0, MAX_HEADER_BYTES)) ?? [];
    if (header === undefined || path === undefined) return undefined;
    this.#bytes = this.#bytes.subarray(header.length);
    return {
      path: Buffer.from(path, "latin1").toString(),
      number: Number(number),
      isMatch: column !== undefined,
      column: Number(column ?? 1) - 1,
    };
  }
}
