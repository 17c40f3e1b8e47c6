import type { Input } from "../input/key-decoder.ts";
import { type Block, block } from "../scrollback.ts";
import { type Row, THEME } from "../style.ts";
import { clip, hang, rowWidth, wrap } from "../text/rows.ts";

export interface Choice<Value> {
  /** The character that picks it. */
  key: string;
  label: string;
  value: Value;
}

export interface Question<Value> {
  title: string;
  /** All of it is shown, and it scrolls with the transcript. */
  body(width: number): readonly Row[];
  choices: readonly Choice<Value>[];
}

/** How long the keyboard must have been still before a key can be meant for the box. */
export const STILL_MS = 600;
/** The start of a longer body may be off the screen, so the title is said again. */
const LONG_ROWS = 10;

/** A question under the transcript. Keys that were on their way into the draft never answer it. */
export class ChoiceBox<Value> implements Block {
  readonly #choices: Question<Value>["choices"];
  readonly #block: Block;
  #selected = 0;
  #listening = false;
  /** The arrows gave it the keys, so it keeps them although there is a draft. */
  #focused = false;
  #lastTyped: number;

  constructor({ title, body, choices }: Question<Value>, now: number) {
    this.#choices = choices;
    this.#lastTyped = now;
    const content = block((width) => {
      const rows = body(width - 4);
      const reminder: Row = [
        [title, THEME.strong],
        [`  That was ${rows.length} rows. PageUp scrolls back.`, THEME.warn],
      ];
      const end = rows.length > LONG_ROWS ? [[], ...wrap(reminder, width - 4)] : [[]];
      return [topEdge(title, width), ...betweenEdges([...rows, ...end], width)];
    });
    this.#block = block(
      (width) => [
        ...content.rows(width),
        ...betweenEdges(this.#answers(width - 4), width),
        [[`╰${line(width - 2)}╯`, THEME.warn]],
      ],
      () => `${this.#selected} ${this.#listening}`,
    );
  }

  rows(width: number): readonly Row[] {
    return this.#block.rows(width);
  }

  /** Call it before each frame and each key. */
  update(now: number, { hasDraft, inView }: { hasDraft: boolean; inView: boolean }): void {
    this.#listening = inView && (this.#focused || (!hasDraft && now - this.#lastTyped >= STILL_MS));
  }

  /** Returns the answer, true for a key that only moved in the box, and false for one that belongs to the draft. */
  handle(input: Input, now: number): { answer: Value } | boolean {
    const key = input.type === "key" ? input.key : "";
    if (key === "up" || key === "down") {
      const { length } = this.#choices;
      if (this.#listening) this.#selected = (this.#selected + (key === "up" ? length - 1 : 1)) % length;
      // Arrows in the flow of typing are meant for the draft.
      this.#focused = this.#listening || now - this.#lastTyped >= STILL_MS;
      if (this.#focused) return true;
    }
    const typed = input.type === "text" ? input.text.toLowerCase() : undefined;
    const choice = key === "enter" ? this.#choices[this.#selected] : this.#choices.find(({ key }) => key === typed);
    if (choice && this.#listening) return { answer: choice.value };
    this.#focused = false;
    this.#lastTyped = now;
    return false;
  }

  #answers(width: number): Row[] {
    const rows = this.#choices.flatMap(({ key, label }, index) => {
      const selected = this.#listening && index === this.#selected;
      const style = selected ? THEME.selected : this.#listening ? undefined : THEME.quiet;
      return hang(wrap([[label, style]], width - 5), [
        [selected ? "→ " : "  ", style],
        [`${key}  `, this.#listening ? THEME.strong : style],
      ]);
    });
    const hint = this.#listening
      ? "A letter, or ↑ ↓ and Enter. Esc is no."
      : "Keys go to your draft. ↓ comes here. Esc is no.";
    return [...rows, ...wrap([[hint, THEME.quiet]], width)];
  }
}

const line = (length: number) => "─".repeat(Math.max(0, length));

function topEdge(title: string, width: number): Row {
  const heading = clip([[` ${title} `, THEME.strong]], Math.max(0, width - 3));
  return [["╭─", THEME.warn], ...heading, [`${line(width - 3 - rowWidth(heading))}╮`, THEME.warn]];
}

function betweenEdges(rows: readonly Row[], width: number): Row[] {
  return rows.map((row) => [
    ["│ ", THEME.warn],
    ...row,
    [`${" ".repeat(Math.max(0, width - 3 - rowWidth(row)))}│`, THEME.warn],
  ]);
}
