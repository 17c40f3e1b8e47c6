import { GRAM, hashGram, strideFor } from "./grams.ts";

/** No shorter substring is found. */
export const MIN_SHARED = 12;

const STRIDE = strideFor(MIN_SHARED);
const [SLOTS_PER_GRAM, MAX_BITS] = [16, 20];
/** Stands between the strings, and ends a match. */
const GAP = "\0";

/** `length` characters that stand at `index` in a text, and at `offset` in `source`. */
export interface Shared {
  index: number;
  length: number;
  source: string;
  offset: number;
}

/** Finds where a text repeats a stretch of any of many strings, in a time that hardly depends on their number. */
export class SubstringIndex {
  readonly #joined: string;
  readonly #bits: number;
  /** A hash table of the places in `#joined`, by their gram. Each slot starts a chain through `#next`, and 0 ends it. */
  readonly #slots: Int32Array;
  readonly #next: Int32Array;

  constructor(strings: Iterable<string>) {
    this.#joined = ["", ...strings, ""].join(GAP);
    const { length } = this.#joined;
    this.#bits = Math.min(MAX_BITS, Math.ceil(Math.log2(length * SLOTS_PER_GRAM)));
    this.#slots = new Int32Array(2 ** this.#bits);
    this.#next = new Int32Array(length);
    for (let place = 1; place + GRAM < length; place++) {
      const slot = hashGram(this.#joined, place, this.#bits);
      this.#next[place] = this.#slots[slot] ?? 0;
      this.#slots[slot] = place;
    }
  }

  /** Each as long as it goes. They may overlap. */
  find(text: string): Shared[] {
    const found: Shared[] = [];
    if (this.#joined.length <= MIN_SHARED) return found;
    let covered = 0;
    for (let probe = STRIDE - 1; probe + GRAM <= text.length; probe += STRIDE) {
      const first = this.#slots[hashGram(text, probe, this.#bits)] ?? 0;
      if (first === 0 || probe + GRAM <= covered) continue;
      for (let place = first; place > 0; place = this.#next[place] ?? 0) {
        const after = this.#agreeing(text, probe, place, 1);
        const before = after < GRAM ? 0 : this.#agreeing(text, probe - 1, place - 1, -1);
        if (before + after < MIN_SHARED) continue;
        const start = this.#joined.lastIndexOf(GAP, place) + 1;
        const source = this.#joined.slice(start, this.#joined.indexOf(GAP, place));
        found.push({ index: probe - before, length: before + after, source, offset: place - before - start });
        covered = Math.max(covered, probe + after);
      }
    }
    return found;
  }

  /**
   * The first place from which the rest of `text` could grow into a longer stretch. Less than a gram does not count,
   * since nearly every text ends so.
   */
  unfinishedAt(text: string): number {
    const probe = text.length - GRAM;
    let first = text.length;
    if (probe < 0) return first;
    for (let place = this.#slots[hashGram(text, probe, this.#bits)] ?? 0; place > 0; place = this.#next[place] ?? 0) {
      const canGrow = this.#agreeing(text, probe, place, 1) === GRAM && this.#joined[place + GRAM] !== GAP;
      if (canGrow) first = Math.min(first, probe - this.#agreeing(text, probe - 1, place - 1, -1));
    }
    return first;
  }

  /** How many characters are the same from `index` and `place` on, going by `step`. */
  #agreeing(text: string, index: number, place: number, step: 1 | -1): number {
    for (let count = 0; ; count++) {
      const code = this.#joined.charCodeAt(place + count * step);
      if (code === 0 || code !== text.charCodeAt(index + count * step)) return count;
    }
  }
}
