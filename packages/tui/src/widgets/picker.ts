import { Editor } from "../input/editor.ts";
import type { Input } from "../input/key-decoder.ts";
import { type Row, THEME } from "../style.ts";
import { alignLeftAndRight, clip, rowWidth, wrap } from "../text/rows.ts";
import type { Panel } from "./panel.ts";

export interface Option<Value> {
  label: string;
  detail?: string;
  value: Value;
  /** It is marked, and selected at first. */
  current?: boolean;
}

const PAGE = 10;
const STEPS: Record<string, number | undefined> = {
  up: -1,
  "ctrl+p": -1,
  "shift+tab": -1,
  wheelup: -1,
  pageup: -PAGE,
  down: 1,
  "ctrl+n": 1,
  "ctrl+r": 1,
  tab: 1,
  wheeldown: 1,
  pagedown: PAGE,
};

/** A list that narrows to the options which hold every word that is typed. */
export class Picker<Value> implements Panel<Value> {
  readonly editor = new Editor();
  readonly #title: string;
  #all: readonly Option<Value>[];
  #shown: readonly Option<Value>[];
  #selected: number;

  constructor(title: string, options: readonly Option<Value>[]) {
    this.#title = title;
    this.#all = this.#shown = options;
    this.#selected = Math.max(
      0,
      options.findIndex(({ current }) => current),
    );
  }

  /** Replaces the options. The selection stays on its value. */
  update(options: readonly Option<Value>[]): void {
    const selected = this.#shown[this.#selected]?.value;
    this.#all = options;
    this.#narrow();
    this.#selected = Math.max(
      0,
      this.#shown.findIndex(({ value }) => value === selected),
    );
  }

  handle(input: Input): { answer: Value } | undefined {
    const key = input.type === "key" ? input.key : "";
    const option = this.#shown[this.#selected];
    if (key === "enter") return option && { answer: option.value };
    const [step, before] = [STEPS[key], this.editor.value];
    if (step) this.#selected = Math.max(0, Math.min(this.#selected + step, this.#shown.length - 1));
    else this.editor.handle(input);
    if (this.editor.value !== before) this.#narrow();
    return undefined;
  }

  rows(width: number, height: number): Row[] {
    const count = `${Math.min(this.#selected + 1, this.#shown.length)}/${this.#shown.length}`;
    const hint: Row = [[width >= 70 ? `type to search · Esc cancels · ${count}` : count, THEME.quiet]];
    // A wrapped row may end in a space that is one cell too many.
    const [first = [], ...more] = wrap([[this.#title, THEME.strong]], width - rowWidth(hint) - 2);
    const list = optionRows(this.#shown, this.#selected, width, Math.max(1, height - 1 - more.length));
    return [
      alignLeftAndRight(first, hint, width),
      ...more,
      ...(list.length > 0 ? list : [[["  Nothing matches.", THEME.quiet]] as Row]),
    ];
  }

  /** Those whose label holds the query come before those that match only by their detail. */
  #narrow(): void {
    const query = this.editor.value.trim().toLowerCase();
    const words = query.split(/\s+/);
    const rank = ({ label }: Option<Value>) => (label.toLowerCase().includes(query) ? 0 : 1);
    this.#shown = this.#all
      .filter(({ label, detail = "" }) => words.every((word) => `${label} ${detail}`.toLowerCase().includes(word)))
      .sort((a, b) => rank(a) - rank(b));
    this.#selected = 0;
  }
}

/** The options around the selected one, in two columns. */
export function optionRows(
  options: readonly Omit<Option<unknown>, "value">[],
  selected: number,
  width: number,
  height: number,
): Row[] {
  const top = Math.max(0, Math.min(selected - (height >> 1), options.length - height));
  const shown = options.slice(top, top + height);
  const detailCells = Math.max(0, ...shown.map(({ detail }) => (detail ? rowWidth([[detail]]) + 2 : 0)));
  const room = Math.max(Math.floor(width * 0.6), width - detailCells);
  const labels = shown.map(({ label, current }, index) =>
    clip(
      [
        [top + index === selected ? "→ " : "  ", THEME.selected],
        [label, top + index === selected ? THEME.selected : undefined],
        [current ? " ✓" : "", THEME.good],
      ],
      room,
    ),
  );
  const column = Math.max(0, ...labels.map(rowWidth)) + 2;
  return labels.map((label, index) => {
    const detail = shown[index]?.detail;
    return detail ? clip([...label, [" ".repeat(column - rowWidth(label))], [detail, THEME.quiet]], width) : label;
  });
}
