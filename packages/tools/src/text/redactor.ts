import { MIN_LENGTH, StringSet } from "./string-set.ts";

interface RedactingStream {
  push(chunk: string): string;
  end(): string;
}

/** Texts to hide, each with what is shown in its place. A change makes a new map. */
export type Masks = ReadonlyMap<string, string>;

const NONE: Masks = new Map();

export const maskOf = (name: string) => `[REDACTED:${name}]`;

/** Replaces known keys, and any other secrets, with `[REDACTED:NAME]`. */
export class Redactor {
  readonly #own: { keys: Masks };
  readonly #secrets: () => Masks;
  #current?: { keys: Masks; secrets: Masks; masks: Masks; set: StringSet };

  /** With `base`, the two share their keys. */
  constructor(base?: Redactor, secrets?: () => Masks | undefined) {
    this.#own = base ? base.#own : { keys: NONE };
    this.#secrets = () => secrets?.() ?? NONE;
  }

  /** A value too short to be found is a stand-in such as `ollama`, and masking it would mangle ordinary text. */
  add(name: string, value: string): void {
    const key = value.trim();
    const { keys } = this.#own;
    if (key.length >= MIN_LENGTH && !keys.has(key)) this.#own.keys = new Map([...keys, [key, maskOf(name)]]);
  }

  /** Every mask that `redact` may have put in a text. */
  get masks(): string[] {
    const shown = [...this.#own.keys.values(), ...this.#secrets().values()];
    return shown.flatMap((text) => /\[REDACTED:.*\]/.exec(text)?.[0] ?? []);
  }

  redact(text: string): string {
    const { masks, set } = this.#state() ?? {};
    let [result, from] = ["", 0];
    for (const { index, found } of set?.find(text) ?? []) {
      result += text.slice(from, index) + masks?.get(found);
      from = index + found.length;
    }
    return result + text.slice(from);
  }

  /** For text that is to be written to `file`: the masks of the secrets which that file holds become those again. */
  restore(text: string, file: string): string {
    if (!text.includes("[REDACTED:")) return text;
    const { secrets = NONE, masks = NONE } = this.#state() ?? {};
    const held = [...secrets].filter(
      ([secret, mask]) =>
        masks.get(secret) === mask && text.includes(mask) && file.includes(secret) && !file.includes(mask),
    );
    return held.reduce((restored, [secret, mask]) => restored.replaceAll(mask, () => secret), text);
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

  #state() {
    const [{ keys }, secrets] = [this.#own, this.#secrets()];
    if (keys.size + secrets.size === 0) return undefined;
    if (this.#current?.keys !== keys || this.#current.secrets !== secrets) {
      const masks = new Map([...secrets, ...keys]);
      this.#current = { keys, secrets, masks, set: new StringSet(masks.keys()) };
    }
    return this.#current;
  }

  /** How much of `text` redacts the same way whatever follows it. */
  #settledLength(text: string): number {
    const set = this.#state()?.set;
    let settled = set?.unfinishedAt(text, 0) ?? text.length;
    if (!set || settled === text.length) return settled;
    for (const { found, index } of set.find(text)) {
      if (index >= settled) break;
      if (index + found.length > settled) settled = set.unfinishedAt(text, index + found.length);
    }
    return settled;
  }
}
