/** A stretch of Markdown that can be laid out without looking at the rest. */
export interface Segment {
  text: string;
  /** The fence or the table's head that it goes on with. */
  carried: string;
}

/** An open block is laid out at every frame, so a longer one is cut. */
const MAX_LINES = 60;
const MAX_CHARS = 8000;
/** A longer head is not carried into the next segment, where every row would be filled up to its columns. */
const MAX_HEAD_CHARS = 2000;

const FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+\r?\n$/;

/** Cuts streaming Markdown into segments. Where the cuts fall does not depend on how the text arrived. */
export class Segmenter {
  readonly closed: Segment[] = [];
  #lines: string[] = [];
  #chars = 0;
  #carried = "";
  #partial = "";
  #fence?: { line: string; indent: number; marks: string };
  #tableHead = "";

  /** What may still change. */
  get open(): Segment {
    return { text: this.#lines.join("") + this.#partial, carried: this.#carried };
  }

  push(text: string): void {
    const pending = this.#partial + text;
    let at = 0;
    for (let newline = pending.indexOf("\n"); ; ) {
      if (newline >= 0 && newline < at) newline = pending.indexOf("\n", at);
      const whole = newline >= 0 && newline - at < MAX_CHARS;
      if (!whole && pending.length - at <= MAX_CHARS) break;
      const end = whole ? newline + 1 : at + breakIn(pending.slice(at, at + MAX_CHARS));
      this.#take(whole ? pending.slice(at, end) : `${pending.slice(at, end)}\n`);
      at = end;
    }
    this.#partial = pending.slice(at);
  }

  #take(line: string): void {
    const [, indent = "", marks] = FENCE.exec(line) ?? [];
    const fence = this.#fence;
    const closes = fence && marks?.startsWith(fence.marks) && line.trim() === marks && indent.length < fence.indent + 4;
    const atMargin = /^\S/.test(line);
    const previous = this.#lines.at(-1);
    const fullness = Math.max(this.#lines.length / MAX_LINES, this.#chars / MAX_CHARS);
    if (!closes && (fullness >= 3 || (fullness >= 1 && (fence || atMargin))))
      this.#cut(fence?.line ?? (this.#tableHead.length > MAX_HEAD_CHARS ? "" : this.#tableHead));
    else if (!fence && atMargin && previous?.trim() === "") this.#cut("");

    if (closes) this.#fence = undefined;
    else if (!fence && marks) this.#fence = { line, indent: indent.length, marks };
    if (this.#fence || !line.includes("|")) this.#tableHead = "";
    else if (!this.#tableHead && previous && TABLE_RULE.test(line)) this.#tableHead = previous + line;
    this.#lines.push(line);
    this.#chars += line.length;
  }

  #cut(carried: string): void {
    this.closed.push({ text: this.#lines.join(""), carried: this.#carried });
    [this.#lines, this.#chars, this.#carried] = [[], 0, carried.trimStart()];
  }
}

/** After the last space, or else after the last whole character. */
function breakIn(text: string): number {
  return text.lastIndexOf(" ") + 1 || text.length - Number(/[\ud800-\udbff]$/.test(text));
}
