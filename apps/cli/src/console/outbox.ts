export interface Draft {
  /** What was on the screen, where a folded paste is one mark. */
  seen: string;
  value: string;
  /** Where it goes if a turn is running. */
  queue: "steer" | "follow_up";
}

/** Keeps what is sent in order: a draft waits until the one before it is done, or has become a turn. */
export class Outbox {
  readonly #waiting: Draft[] = [];
  readonly #deliver: (draft: Draft) => Promise<void>;
  #current?: Draft;

  /** `deliver` reports its own failures. */
  constructor(deliver: (draft: Draft) => Promise<void>) {
    this.#deliver = deliver;
  }

  get waiting(): string[] {
    return this.#waiting.map(({ value }) => value);
  }

  add(draft: Draft): void {
    this.#waiting.push(draft);
    if (!this.#current) this.next();
  }

  /** Stops waiting for the current draft. */
  next(): void {
    const draft = this.#waiting.shift();
    this.#current = draft;
    if (draft) void this.#deliver(draft).finally(() => this.#current === draft && this.next());
  }

  takeBack(): string[] {
    return this.#waiting.splice(0).map(({ value }) => value);
  }
}
