import { Editor } from "../input/editor.ts";
import type { Input } from "../input/key-decoder.ts";
import { type Row, THEME } from "../style.ts";
import { wrap } from "../text/rows.ts";

/** A question shown in place of the input box and the rows above it. The draft is restored afterwards. */
export interface Panel<Answer> {
  readonly editor: Editor;
  rows(width: number, height: number): Row[];
  /** Returns the answer once there is one. Escape and Ctrl-C never reach it: they close it. */
  handle(input: Input): { answer: Answer } | undefined;
}

/** Asks for a text, or for a secret that is never shown. */
export class Field implements Panel<string> {
  readonly editor: Editor;
  readonly #question: string;

  constructor(question: string, { masked = false } = {}) {
    this.#question = question;
    this.editor = new Editor({ masked });
  }

  rows(width: number): Row[] {
    return wrap(
      [
        [this.#question, THEME.strong],
        ["  Esc cancels", THEME.quiet],
      ],
      width,
    );
  }

  handle(input: Input): { answer: string } | undefined {
    const answer = this.editor.value.trim();
    if (input.type === "key" && input.key === "enter") return answer ? { answer } : undefined;
    this.editor.handle(input);
    return undefined;
  }
}
