import { escapeRegExp } from "./wildcards.ts";

/** A shorter value is a stand-in such as `ollama`, and masking it would mangle ordinary text. */
const MIN_LENGTH = 8;

interface RedactingStream {
  push(chunk: string): string;
  end(): string;
}

/** Replaces known keys with `[REDACTED:NAME]`. */
export class Redactor {
  readonly #masks = new Map<string, string>();
  #anyKey: RegExp | undefined;
  #longest = 0;

  add(name: string, value: string): void {
    const key = value.trim();
    if (key.length < MIN_LENGTH || this.#masks.has(key)) return;
    this.#masks.set(key, `[REDACTED:${name}]`);
    this.#longest = Math.max(this.#longest, key.length);
    this.#anyKey = undefined;
  }

  /** Every mask that `redact` may have put in a text. */
  get masks(): string[] {
    return [...this.#masks.values()];
  }

  redact(text: string): string {
    return this.#masks.size === 0 ? text : text.replace(this.#pattern(), (key) => this.#masks.get(key) ?? "");
  }

  /** `redact` for text that arrives in pieces. It holds back only an ending that could grow into a key. */
  stream(): RedactingStream {
    let held = "";
    return {
      push: (chunk) => {
        const text = held + chunk;
        const settled = this.#settledLength(text);
        held = text.slice(settled);
        return this.redact(text.slice(0, settled));
      },
      end: () => {
        const rest = this.redact(held);
        held = "";
        return rest;
      },
    };
  }

  #pattern(): RegExp {
    // Longest first, since one key may begin with another.
    this.#anyKey ??= new RegExp(
      [...this.#masks.keys()]
        .sort((a, b) => b.length - a.length)
        .map(escapeRegExp)
        .join("|"),
      "g",
    );
    return this.#anyKey;
  }

  /** How much of `text` redacts the same way whatever follows it. */
  #settledLength(text: string): number {
    let settled = this.#unfinishedKeyAt(text, 0);
    if (settled === text.length) return settled;
    for (const { 0: key, index } of text.matchAll(this.#pattern())) {
      if (index >= settled) break;
      if (index + key.length > settled) settled = this.#unfinishedKeyAt(text, index + key.length);
    }
    return settled;
  }

  #unfinishedKeyAt(text: string, from: number): number {
    for (let at = Math.max(from, text.length - this.#longest + 1); at < text.length; at++) {
      const ending = text.slice(at);
      for (const key of this.#masks.keys()) if (key.length > ending.length && key.startsWith(ending)) return at;
    }
    return text.length;
  }
}
