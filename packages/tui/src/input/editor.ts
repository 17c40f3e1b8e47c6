import { type Row, THEME } from "../style.ts";
import { graphemeAt, graphemes, textWidth } from "../text/graphemes.ts";
import { breakCells, type Cell, countFitting, spansOf } from "../text/rows.ts";
import { sanitize } from "../text/sanitize.ts";
import { EDITING_KEYS } from "./editing-keys.ts";
import { Folds } from "./folds.ts";
import type { Input } from "./key-decoder.ts";

/** The most that is laid out, since layout runs at every key. The rest of a longer draft is folded. */
export const MAX_UNFOLDED_CHARS = 50_000;
const MAX_UNDO = 200;

/** `at` is its place in its line. */
type PositionedCell = Cell & { at: number };
/** A row on the screen, of the line that begins at `start` in the text. */
type Line = { start: number; cells: PositionedCell[] };

/** A draft of one line or many, edited by grapheme. */
export class Editor {
  #text = "";
  #caret = 0;
  #killed = "";
  #last?: "typed" | "killed";
  #laidOut?: { text: string; width: number; rows: Line[]; lines: Map<string, PositionedCell[][]> };
  readonly #undo: [text: string, caret: number][] = [];
  readonly #folds = new Folds(() => [this.#text, this.#killed, ...this.#undo.map(([text]) => text)]);
  readonly #masked: boolean;

  /** `masked` shows a dot for each character. */
  constructor({ masked = false } = {}) {
    this.#masked = masked;
  }

  /** @internal With one character for each folded paste. `caret` and `replace` count in this. */
  get text(): string {
    return this.#text;
  }

  /** @internal */
  get caret(): number {
    return this.#caret;
  }

  /** With the pastes unfolded. */
  get value(): string {
    return this.#folds.open(this.#text);
  }

  set value(text: string) {
    this.replace(0, this.#text.length, text);
  }

  /** @internal Of `value`, without the cost of making it. */
  get length(): number {
    return this.#folds.openLength(this.#text);
  }

  /** False for a key that means nothing to it. */
  handle(input: Input): boolean {
    if (input.type === "text")
      this.replace(this.#caret, this.#caret, input.text, input.text === " " ? undefined : "typed");
    else if (input.type === "paste") this.replace(this.#caret, this.#caret, this.#folds.fold(input.text));
    else if (input.type === "key" && Object.hasOwn(EDITING_KEYS, input.key)) EDITING_KEYS[input.key]?.(this);
    else return false;
    return true;
  }

  /** @internal A run of changes of one `kind` is undone as one. */
  replace(start: number, end: number, text: string, kind?: "typed" | "killed"): void {
    if (this.#text.slice(start, end) === text) kind = undefined;
    else if (!kind || kind !== this.#last) this.#undo.push([this.#text, this.#caret]);
    if (this.#undo.length > MAX_UNDO) this.#undo.shift();
    let sides = [this.#text.slice(0, start) + text, this.#text.slice(end)];
    if (this.#text.length + text.length - (end - start) > MAX_UNFOLDED_CHARS)
      sides = sides.map((side) => this.#folds.fold(side));
    this.#text = sides.join("");
    // What was put in may have joined the character after it.
    this.moveTo(graphemeAt(this.#text, (sides[0]?.length ?? 0) - 1)[1]);
    this.#last = kind;
    this.#folds.prune();
  }

  /** @internal */
  moveTo(index: number): void {
    this.#caret = graphemeAt(this.#text, index)[0];
    this.#last = undefined;
  }

  /** @internal Cuts from the caret to `index`. Cuts in a row come back together. */
  killTo(index: number): void {
    const [start, end] = [Math.min(index, this.#caret), Math.max(index, this.#caret)];
    if (start === end) return;
    const [cut, earlier] = [this.#text.slice(start, end), this.#last === "killed" ? this.#killed : ""];
    this.#killed = index < this.#caret ? cut + earlier : earlier + cut;
    this.replace(start, end, "", "killed");
  }

  /** @internal */
  yank(): void {
    this.replace(this.#caret, this.#caret, this.#killed);
  }

  /** @internal */
  undo(): void {
    const [text, caret] = this.#undo.pop() ?? [this.#text, this.#caret];
    this.#text = text;
    this.moveTo(caret);
  }

  /** @internal Whether any paste is folded. */
  get folded(): boolean {
    return this.length !== this.#text.length;
  }

  /** @internal Opens the folded pastes. False, with no change, if the draft would then be over `MAX_UNFOLDED_CHARS`. */
  unfold(): boolean {
    if (this.length > MAX_UNFOLDED_CHARS) return false;
    const caret = this.#folds.open(this.#text.slice(0, this.#caret)).length;
    this.replace(0, this.#text.length, this.value);
    this.moveTo(caret);
    return true;
  }

  /** @internal To the row above or below, as it was last shown. False if there is none. */
  moveRow(step: -1 | 1): boolean {
    const rows = this.#rows(this.#laidOut?.width ?? Number.POSITIVE_INFINITY);
    const { x, y } = placeOf(rows, this.#caret);
    const { start = 0, cells = [] } = rows[y + step] ?? {};
    const cell = cells[countFitting(cells, x)] ?? cells.at(-1);
    if (cell) this.moveTo(start + cell.at);
    return cell !== undefined;
  }

  /** @internal The rows around the caret, and its place among them. It may need one cell more than `width`. */
  view(width: number, height: number): { rows: Row[]; caret: { x: number; y: number } } {
    const rows = this.#rows(width);
    const { x, y } = placeOf(rows, this.#caret);
    const top = Math.max(0, Math.min(y - (height >> 1), rows.length - height));
    return { rows: rows.slice(top, top + height).map(({ cells }) => spansOf(cells)), caret: { x, y: y - top } };
  }

  /** Only the lines that have changed are laid out again. */
  #rows(width: number): Line[] {
    const known = this.#laidOut?.width === width ? this.#laidOut : undefined;
    if (known?.text === this.#text) return known.rows;
    const lines = new Map<string, PositionedCell[][]>();
    let next = 0;
    const rows = this.#text.split("\n").flatMap((line) => {
      const broken = lines.get(line) ?? known?.lines.get(line) ?? breakCells(this.#cells(line), width, false);
      const start = next;
      lines.set(line, broken);
      next += line.length + 1;
      return broken.map((cells) => ({ start, cells }));
    });
    this.#laidOut = { text: this.#text, width, rows, lines };
    return rows;
  }

  /** A line ends in an empty cell, where the caret can stand. */
  #cells(line: string): PositionedCell[] {
    let at = 0;
    const cells = graphemes(line).map((grapheme): PositionedCell => {
      const label = this.#folds.labelOf(grapheme);
      const text = this.#masked ? "•" : (label ?? sanitize(grapheme));
      at += grapheme.length;
      return { text, width: textWidth(text), style: label ? THEME.accent : undefined, at: at - grapheme.length };
    });
    return [...cells, { text: "", width: 0, at }];
  }
}

function placeOf(rows: Line[], caret: number): { x: number; y: number } {
  const y = Math.max(
    0,
    rows.findLastIndex(({ start, cells: [first] }) => first !== undefined && start + first.at <= caret),
  );
  const { start = 0, cells = [] } = rows[y] ?? {};
  return { x: cells.reduce((x, { at, width }) => (start + at < caret ? x + width : x), 0), y };
}
