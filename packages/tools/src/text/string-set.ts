import { GRAM, hashGram, strideFor } from "./grams.ts";

/** No string in the set may be shorter. */
export const MIN_LENGTH = 8;

const STRIDE = strideFor(MIN_LENGTH);
/** The filter grows with the strings, since a server has a set for each session. */
const [SLOTS_PER_STRING, MAX_FILTER_BITS] = [2048, 18];

/** Finds any of many strings, in a time that depends on the text and hardly on their number. */
export class StringSet {
  readonly #strings: ReadonlySet<string>;
  /** By their first `MIN_LENGTH` characters, longest first. */
  readonly #lengths = new Map<string, number[]>();
  readonly #sorted: string[];
  readonly #bits: number;
  readonly #grams: Uint8Array;
  readonly #longest: number;

  constructor(strings: Iterable<string>) {
    this.#strings = new Set(strings);
    this.#sorted = [...this.#strings].sort();
    this.#bits = Math.min(MAX_FILTER_BITS, Math.ceil(Math.log2(Math.max(1, this.#strings.size) * SLOTS_PER_STRING)));
    this.#grams = new Uint8Array(2 ** this.#bits);
    this.#longest = this.#sorted.reduce((most, { length }) => Math.max(most, length), 0);
    for (const string of this.#sorted.toSorted((a, b) => b.length - a.length)) {
      const start = string.slice(0, MIN_LENGTH);
      const lengths = this.#lengths.get(start) ?? [];
      if (lengths.at(-1) !== string.length) lengths.push(string.length);
      this.#lengths.set(start, lengths);
      for (let offset = 0; offset < STRIDE; offset++) this.#grams[hashGram(string, offset, this.#bits)] = 1;
    }
  }

  /** From the left, and without overlaps unless those are asked for. Of several that start at one place, the longest counts. */
  find(text: string, overlapping = false): { index: number; found: string }[] {
    const matches: { index: number; found: string }[] = [];
    if (this.#longest === 0) return matches;
    let free = 0;
    for (let probe = STRIDE - 1; probe + GRAM <= text.length; probe += STRIDE) {
      if (this.#grams[hashGram(text, probe, this.#bits)] === 0) continue;
      for (let index = Math.max(free, probe - STRIDE + 1); index <= probe; index++) {
        const found = this.#at(text, index);
        if (!found) continue;
        matches.push({ index, found });
        if (overlapping) continue;
        free = index + found.length;
        break;
      }
    }
    return matches;
  }

  /** The first place at which the rest of `text` could grow into one of the strings. */
  unfinishedAt(text: string): number {
    for (let at = Math.max(0, text.length - this.#longest + 1); at < text.length; at++) {
      if (text.length - at >= MIN_LENGTH && !this.#lengths.has(text.slice(at, at + MIN_LENGTH))) continue;
      const ending = text.slice(at);
      if (this.#firstAfter(ending)?.startsWith(ending)) return at;
    }
    return text.length;
  }

  #at(text: string, index: number): string | undefined {
    for (const length of this.#lengths.get(text.slice(index, index + MIN_LENGTH)) ?? []) {
      const candidate = text.slice(index, index + length);
      if (this.#strings.has(candidate)) return candidate;
    }
  }

  #firstAfter(text: string): string | undefined {
    let [low, high] = [0, this.#sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#sorted[middle] ?? "") <= text) low = middle + 1;
      else high = middle;
    }
    return this.#sorted[low];
  }
}
