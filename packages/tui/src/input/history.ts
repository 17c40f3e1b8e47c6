/** Earlier inputs, and the position while the user browses them. */
export class History {
  /** Oldest first, each once. */
  entries: string[] = [];
  /** How far back it is, and what was being written at each step. */
  #back = 0;
  readonly #edited = new Map<number, string>();

  get browsing(): boolean {
    return this.#back > 0;
  }

  /** Puts older entries before those that it has. */
  load(older: readonly string[]): void {
    this.entries = [...new Set([...older, ...this.entries].reverse())].reverse();
  }

  add(text: string): void {
    this.entries = [...this.entries.filter((entry) => entry !== text), text];
    this.rewind();
  }

  /** The next step back starts from the newest entry again. */
  rewind(): void {
    this.#back = 0;
    this.#edited.clear();
  }

  /** The entry before or after, in place of `shown`, which is kept for the way back. */
  step(direction: -1 | 1, shown: string): string | undefined {
    const back = this.#back - direction;
    if (back < 0 || back > this.entries.length) return undefined;
    this.#edited.set(this.#back, shown);
    this.#back = back;
    return this.#edited.get(back) ?? this.entries.at(-back);
  }
}
