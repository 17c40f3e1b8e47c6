import type { Input } from "../input/key-decoder.ts";
import { type Block, block } from "../scrollback.ts";
import { type Row, THEME } from "../style.ts";
import { clip, hangingIndent, rowWidth, wrap } from "../text/rows.ts";

export interface Choice<Value> {
  /** The letter that picks it. */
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

/** How long typing must have paused before a key counts as meant for the box. */
export const STILL_MS = 600;
/** The start of a longer body may be off the screen, so the title is said again. */
const LONG_ROWS = 10;

/**
 * A question under the transcript. A letter may be the first of a message, so it goes to the draft and only marks its
 * choice. It answers once nothing has followed it for a moment, or with Enter.
 */
export class ChoiceBox<Value> implements Block {
  readonly #choices: Question<Value>["choices"];
  readonly #block: Block;
  #selected = 0;
  #listening = false;
  #draft = "";
  /** The arrows gave it the keys, so it keeps them although there is a draft. */
  #focused = false;
  #lastTyped: number;
  /** When the last key came, if it was a letter that the box was listening for. */
  #letterAt?: number;

  /** The body is laid out again when `version` changes. */
  constructor({ title, body, choices }: Question<Value>, now: number, version: () => string = () => "") {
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
    }, version);
    this.#block = block(
      (width) => [
        ...content.rows(width),
        ...betweenEdges(this.#answers(width - 4), width),
        [[`╰${line(width - 2)}╯`, THEME.warn]],
      ],
      () => `${this.#marked} ${this.#listening} ${version()}`,
    );
  }

  rows(width: number): readonly Row[] {
    return this.#block.rows(width);
  }

  /** Call it before each frame and each key. */
  update(now: number, { draft, inView }: { draft: string; inView: boolean }): void {
    this.#draft = draft.toLowerCase();
    const free = draft === "" || this.#named >= 0;
    this.#listening = inView && (this.#focused || (free && now - this.#lastTyped >= STILL_MS));
  }

  /** Whether the arrows move among the choices. */
  get takesArrows(): boolean {
    return this.#focused || this.#draft === "";
  }

  /** Whether the draft is no message, but the name of a choice. */
  get isNamed(): boolean {
    return this.#named >= 0;
  }

  /** Returns the answer, true for a key that was the box's but answers nothing, and false for one of the draft's. */
  handle(input: Input, now: number): { answer: Value } | boolean {
    const key = input.type === "key" ? input.key : "";
    const still = now - this.#lastTyped >= STILL_MS;
    const choice = this.#choices[this.#marked];
    this.#letterAt = input.type === "text" && this.#listening && this.#draft === "" ? now : undefined;
    if (key === "enter" && choice && this.#listening) return { answer: choice.value };
    // Arrows in the flow of typing are meant for the draft.
    if (still && !this.isNamed && (key === "down" || (key === "up" && this.takesArrows))) {
      const { length } = this.#choices;
      if (this.#listening) this.#selected = (this.#selected + (key === "up" ? length - 1 : 1)) % length;
      this.#focused = true;
      return true;
    }
    const spelt = input.type === "text" && this.#draft + input.text.toLowerCase();
    const spelling = spelt && this.#choices.flatMap(namesOf).some((name) => name.startsWith(spelt));
    if (!(still && spelling)) this.turnAway(now);
    this.#focused = false;
    // An answer that came too soon must not be sent as a message.
    return key === "enter" && this.isNamed;
  }

  /** The answer for a letter after which nothing was typed for long enough. */
  settled(now: number): { answer: Value } | undefined {
    const choice = this.#choices.find(({ key }) => key.toLowerCase() === this.#draft);
    const alone = this.#listening && now - (this.#letterAt ?? now) >= STILL_MS;
    return choice && alone ? { answer: choice.value } : undefined;
  }

  /** A key has gone to the draft. */
  turnAway(now: number): void {
    this.#letterAt = undefined;
    this.#lastTyped = now;
  }

  get #named(): number {
    return this.#choices.findIndex((choice) => namesOf(choice).includes(this.#draft));
  }

  get #marked(): number {
    return this.isNamed ? this.#named : this.#selected;
  }

  #answers(width: number): Row[] {
    const rows = this.#choices.flatMap(({ key, label }, index) => {
      const selected = this.#listening && index === this.#marked;
      const style = selected ? THEME.selected : this.#listening ? undefined : THEME.quiet;
      return hangingIndent(wrap([[label, style]], width - 5), [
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

const namesOf = ({ key, label }: Choice<unknown>) => [key.toLowerCase(), label.toLowerCase()];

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
