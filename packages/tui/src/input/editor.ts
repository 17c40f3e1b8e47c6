import { type Row, THEME } from "../style.ts";
import { graphemeAt, graphemes, textWidth } from "../text/graphemes.ts";
import { breakCells, type Cell, countFitting, spansOf } from "../text/rows.ts";
import { sanitize } from "../text/sanitize.ts";
import { EDITING_KEYS } from "./editing-keys.ts";
import type { Input } from "./key-decoder.ts";

const FOLD_LINES = 10;
const FOLD_CHARS = 1000;
const MAX_UNFOLDED_CHARS = 20_000;
/** A folded paste stands in the text as one private character, so that every key takes it as a whole. */
const FIRST_FOLD = 0x10f000;
const FOLD = /[\u{10f000}-\u{10fffd}]/gu;
const MAX_UNDO = 200;

/** `at` is its place in the text. */
type Placed = Cell & { at: number };

/** A draft of one line or many, edited by grapheme. */
export class Editor {
  #text = "";
  #caret = 0;
  #killed = "";
  #last?: "typed" | "killed";
  #laidOut?: { text: string; width: number; rows: Placed[][] };
  readonly #undo: [text: string, caret: number][] = [];
  readonly #folds = new Map<string, string>();
  readonly #masked: boolean;

  /** `masked` shows a dot for each character. */
  constructor({ masked = false } = {}) {
    this.#masked = masked;
  }

  /** With one character for each folded paste. `caret` and `replace` count in this. */
  get text(): string {
    return this.#text;
  }

  get caret(): number {
    return this.#caret;
  }

  /** With the pastes unfolded. */
  get value(): string {
    return this.#unfolded(this.#text);
  }

  /** A text that would slow every key down is folded, as a paste is. */
  set value(text: string) {
    this.replace(0, this.#text.length, text.length > MAX_UNFOLDED_CHARS ? this.#folded(text) : text);
  }

  /** False for a key that means nothing to it. */
  handle(input: Input): boolean {
    if (input.type === "text")
      this.replace(this.#caret, this.#caret, input.text, input.text === " " ? undefined : "typed");
    else if (input.type === "paste") this.replace(this.#caret, this.#caret, this.#folded(input.text));
    else if (input.type === "key" && Object.hasOwn(EDITING_KEYS, input.key)) EDITING_KEYS[input.key]?.(this);
    else return false;
    return true;
  }

  /** A run of changes of one `kind` is undone as one. */
  replace(start: number, end: number, text: string, kind?: "typed" | "killed"): void {
    if (this.#text.slice(start, end) === text) kind = undefined;
    else if (!kind || kind !== this.#last) this.#undo.push([this.#text, this.#caret]);
    if (this.#undo.length > MAX_UNDO) this.#undo.shift();
    this.#text = this.#text.slice(0, start) + text + this.#text.slice(end);
    // What was put in may have joined the character after it.
    this.moveTo(graphemeAt(this.#text, start + text.length - 1)[1]);
    this.#last = kind;
  }

  moveTo(index: number): void {
    this.#caret = graphemeAt(this.#text, index)[0];
    this.#last = undefined;
  }

  /** Cuts from the caret to `index`. Cuts in a row come back together. */
  killTo(index: number): void {
    const [start, end] = [Math.min(index, this.#caret), Math.max(index, this.#caret)];
    if (start === end) return;
    const [cut, earlier] = [this.#text.slice(start, end), this.#last === "killed" ? this.#killed : ""];
    this.#killed = index < this.#caret ? cut + earlier : earlier + cut;
    this.replace(start, end, "", "killed");
  }

  yank(): void {
    this.replace(this.#caret, this.#caret, this.#killed);
  }

  undo(): void {
    const [text, caret] = this.#undo.pop() ?? [this.#text, this.#caret];
    this.#text = text;
    this.moveTo(caret);
  }

  /** False if no paste is folded. */
  unfold(): boolean {
    if (this.value === this.#text) return false;
    const caret = this.#unfolded(this.#text.slice(0, this.#caret)).length;
    this.replace(0, this.#text.length, this.value);
    this.moveTo(caret);
    return true;
  }

  /** To the row above or below, as it was last shown. False if there is none. */
  moveRow(step: -1 | 1): boolean {
    const rows = this.#rows(this.#laidOut?.width ?? Number.POSITIVE_INFINITY);
    const { x, y } = placeOf(rows, this.#caret);
    const row = rows[y + step] ?? [];
    const cell = row[countFitting(row, x)] ?? row.at(-1);
    if (cell) this.moveTo(cell.at);
    return cell !== undefined;
  }

  /** The rows around the caret, and its place among them. It may need one cell more than `width`. */
  view(width: number, height: number): { rows: Row[]; caret: { x: number; y: number } } {
    const rows = this.#rows(width);
    const { x, y } = placeOf(rows, this.#caret);
    const top = Math.max(0, Math.min(y - (height >> 1), rows.length - height));
    return { rows: rows.slice(top, top + height).map(spansOf), caret: { x, y: y - top } };
  }

  /** Each line ends in an empty cell, where the caret can stand. */
  #rows(width: number): Placed[][] {
    if (this.#laidOut?.text === this.#text && this.#laidOut.width === width) return this.#laidOut.rows;
    let at = 0;
    const rows = this.#text.split("\n").flatMap((line) => {
      const cells = graphemes(line).map((grapheme): Placed => {
        const fold = this.#folds.get(grapheme);
        const text = this.#masked ? "•" : fold === undefined ? sanitize(grapheme) : labelOf(fold);
        at += grapheme.length;
        return { text, width: textWidth(text), style: fold ? THEME.accent : undefined, at: at - grapheme.length };
      });
      return breakCells([...cells, { text: "", width: 0, at: at++ }], width, false);
    });
    this.#laidOut = { text: this.#text, width, rows };
    return rows;
  }

  #folded(text: string): string {
    if (text.length <= FOLD_CHARS && lineCount(text) <= FOLD_LINES) return text;
    const mark = String.fromCodePoint(FIRST_FOLD + this.#folds.size);
    if (!mark.match(FOLD)) return text;
    this.#folds.set(mark, text);
    return mark;
  }

  #unfolded(text: string): string {
    return text.replace(FOLD, (mark) => this.#folds.get(mark) ?? mark);
  }
}

const lineCount = (text: string) => text.trimEnd().split("\n").length;

function labelOf(paste: string): string {
  const lines = lineCount(paste);
  return `[pasted ${lines > 1 ? `${lines} lines` : `${paste.length} characters`}]`;
}

function placeOf(rows: Placed[][], caret: number): { x: number; y: number } {
  const y = Math.max(
    0,
    rows.findLastIndex(([first]) => first !== undefined && first.at <= caret),
  );
  return { x: rows[y]?.reduce((x, { at, width }) => (at < caret ? x + width : x), 0) ?? 0, y };
}
