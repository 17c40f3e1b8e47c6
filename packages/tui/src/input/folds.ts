const FOLD_LINES = 10;
const FOLD_CHARS = 1000;
/** How many are kept before those that nothing refers to are dropped. */
const UNCHECKED = 16;
const FIRST_MARK = 0x100000;
const MARKS = 0xfffe;
const MARK = /([\u{100000}-\u{10fffd}])/gu;

/** The long pastes of a draft. Each stands in it as one private character, so that every key takes it as a whole. */
export class Folds {
  readonly #pastes = new Map<string, { text: string; label: string }>();
  readonly #inUse: () => string[];
  #made = 0;
  #checkAt = UNCHECKED;

  /** `inUse` gives every text that may still hold a mark. */
  constructor(inUse: () => string[]) {
    this.#inUse = inUse;
  }

  /** Puts a mark in place of each long stretch that is not folded yet. */
  fold(text: string): string {
    return text
      .split(MARK)
      .map((part) => (part.length > FOLD_CHARS || lineCount(part) > FOLD_LINES ? this.#markFor(part) : part))
      .join("");
  }

  open(text: string): string {
    return text.replace(MARK, (mark) => this.#pastes.get(mark)?.text ?? mark);
  }

  openLength(text: string): number {
    const hidden = (mark: string) => (this.#pastes.get(mark)?.text ?? mark).length - mark.length;
    return (text.match(MARK) ?? []).reduce((sum, mark) => sum + hidden(mark), text.length);
  }

  /** Nothing for a character that is no mark. */
  labelOf(mark: string): string | undefined {
    return this.#pastes.get(mark)?.label;
  }

  /** Frees the pastes that nothing refers to. Call it only once all text from `fold` has been inserted. */
  prune(): void {
    if (this.#pastes.size < this.#checkAt) return;
    const used = new Set(this.#inUse().flatMap((text) => text.match(MARK) ?? []));
    for (const mark of this.#pastes.keys()) if (!used.has(mark)) this.#pastes.delete(mark);
    this.#checkAt = this.#pastes.size + UNCHECKED;
  }

  #markFor(text: string): string {
    const mark = String.fromCodePoint(FIRST_MARK + (this.#made++ % MARKS));
    if (this.#pastes.has(mark)) return text;
    const lines = lineCount(text);
    this.#pastes.set(mark, { text, label: `[pasted ${lines > 1 ? `${lines} lines` : `${text.length} characters`}]` });
    return mark;
  }
}

const lineCount = (text: string) => text.trimEnd().split("\n").length;
