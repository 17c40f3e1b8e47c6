import { sliceChars } from "../text/clip.ts";

const MAX_CHARS = 16_000;

/** Keeps the start of a text that arrives in pieces. */
export class FirstChars {
  #text = "";

  get full(): boolean {
    return this.#text.length > MAX_CHARS;
  }

  push(text: string): void {
    if (!this.full) this.#text += text;
  }

  end(): string {
    if (!this.full) return this.#text.replace(/\n$/, "");
    const advice = "Only the start is shown. Find the lines that you need with grep -n, and ask for just those.";
    return `${sliceChars(this.#text, 0, MAX_CHARS)}<response clipped>\n${advice}`;
  }
}
