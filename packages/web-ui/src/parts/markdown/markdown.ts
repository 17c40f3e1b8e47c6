import { html, type PropertyDeclarations, type PropertyValues } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Token } from "marked";
import { define, Part } from "../../base/part.ts";
import { BlockReader, linksIn, SLICE_CHARS } from "./block-reader.ts";
import { drawToken } from "./blocks.ts";

const FRAME_MS = 30;

/** `<pi2-markdown>`: Markdown that may grow. A long text is drawn a few slices at a time, which leaves the page time for the keyboard. */
export class MarkdownElement extends Part {
  static override properties: PropertyDeclarations = { text: {}, streaming: { type: Boolean } };
  declare text?: string;
  /** More text is on its way. */
  declare streaming?: boolean;
  #reader = new BlockReader();
  #given = "";
  #closed: Token[] = [];
  #open: Token[] = [];
  #began = 0;
  /** When it may next be drawn. A costly block is drawn less often. */
  #due = 0;
  #timer?: ReturnType<typeof setTimeout>;

  protected override shouldUpdate(): boolean {
    clearTimeout(this.#timer);
    const wait = this.streaming ? this.#due - performance.now() : 0;
    if (wait > 0) this.#timer = setTimeout(() => this.requestUpdate(), wait);
    return wait <= 0;
  }

  protected override willUpdate(changed: PropertyValues): void {
    const text = this.text ?? "";
    this.#began = performance.now();
    // Once whole, a short text is read afresh, and so is one that defines links, since it may have used them earlier.
    const links = changed.size > 0 && !this.streaming ? linksIn(text) : undefined;
    if (!text.startsWith(this.#given) || (links && (text.length <= SLICE_CHARS || Object.keys(links).length > 0)))
      [this.#reader, this.#given, this.#closed, this.#open] = [new BlockReader(links), "", [], []];
    this.#reader.unread += text.slice(this.#given.length);
    this.#given = text;
    for (let slices = 0; this.#reader.unread && slices < 4 && performance.now() - this.#began < FRAME_MS; slices++) {
      const { closed, open } = this.#reader.step();
      this.#closed.push(...closed);
      this.#open = open;
    }
  }

  protected override render(): unknown {
    const blocks = [...this.#closed, ...this.#open].map((block) => guard([block], () => drawToken(block)));
    return html`<div class=${this.streaming || this.#reader.unread ? "markdown streaming" : "markdown"}>${blocks}</div>`;
  }

  protected override updated(): void {
    const now = performance.now();
    this.#due = this.#reader.unread ? 0 : now + Math.max(FRAME_MS, 10 * (now - this.#began));
    if (this.#reader.unread) this.#timer = setTimeout(() => this.requestUpdate());
  }
}

define("pi2-markdown", MarkdownElement);
