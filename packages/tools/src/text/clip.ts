const isSecondHalf = (text: string, at: number) => (text.charCodeAt(at) & 0xfc00) === 0xdc00;
const isContinuation = (byte = 0) => (byte & 0xc0) === 0x80;

/** Like `slice`, but an edge that would split a character moves back. */
export function sliceChars(text: string, start: number, end: number): string {
  const whole = (at: number) => (at > 0 && isSecondHalf(text, at) ? at - 1 : Math.max(at, 0));
  return text.slice(whole(start), whole(end));
}

export function abbreviate(text: string, chars: number): string {
  return text.length > chars ? `${sliceChars(text, 0, chars)}…` : text;
}

/** The longest start of `text` that fits in `size` bytes. */
export function firstBytes(text: string, size: number): string {
  const bytes = Buffer.from(sliceChars(text, 0, size));
  let end = size;
  while (isContinuation(bytes[end])) end--;
  return bytes.toString("utf8", 0, end);
}

/** The longest end of `text` that fits in `size` bytes. */
export function lastBytes(text: string, size: number): string {
  const bytes = Buffer.from(sliceChars(text, text.length - size, text.length));
  let start = Math.max(0, bytes.length - size);
  while (isContinuation(bytes[start])) start++;
  return bytes.toString("utf8", start);
}

/** Collects lines for as long as they fit. */
export class LineBudget {
  readonly lines: string[] = [];
  #bytes: number;

  constructor(bytes: number) {
    this.#bytes = bytes;
  }

  /** False once a line has not fitted. The first always does, so that paging moves on. */
  add(line: string): boolean {
    this.#bytes -= Buffer.byteLength(line) + 1;
    const fits = this.#bytes >= 0 || this.lines.length === 0;
    if (fits) this.lines.push(line);
    return fits;
  }
}
