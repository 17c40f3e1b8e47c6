import { attempt } from "../base/helpers.ts";

/** What has been typed, kept in the browser so that it outlasts the page. Every tab sees the same. */
export class Kept<Value extends object> {
  readonly #key: string;
  readonly #empty: Value;
  #value: Value;
  #stored: string | null = null;

  constructor(key: string, empty: Value) {
    this.#key = key;
    this.#value = this.#empty = empty;
  }

  get value(): Value {
    const stored = attempt(() => localStorage.getItem(this.#key)) ?? null;
    if (stored !== this.#stored) this.#value = { ...this.#empty, ...attempt(() => JSON.parse(stored ?? "{}")) };
    this.#stored = stored;
    return this.#value;
  }

  get isEmpty(): boolean {
    return JSON.stringify(this.value) === JSON.stringify(this.#empty);
  }

  change(change: Partial<Value>): void {
    this.#value = { ...this.value, ...change };
    const stored = this.isEmpty ? null : JSON.stringify(this.#value);
    attempt(() => {
      if (stored) localStorage.setItem(this.#key, stored);
      else localStorage.removeItem(this.#key);
      this.#stored = stored;
    });
  }
}
