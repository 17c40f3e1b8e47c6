// A search for many strings at once hashes only a few short stretches of the text, called grams.

export const GRAM = 4;

/** At this spacing, every `length` characters hold one whole gram that is looked at. */
export const strideFor = (length: number) => length - GRAM + 1;

/** A hash, of `bits` bits, of the gram that starts at `at`. */
export function hashGram(text: string, at: number, bits: number): number {
  const gram =
    text.charCodeAt(at) ^
    (text.charCodeAt(at + 1) << 8) ^
    (text.charCodeAt(at + 2) << 16) ^
    (text.charCodeAt(at + 3) << 24);
  return Math.imul(gram, 0x9e3779b1) >>> (32 - bits);
}
