import type { Token } from "marked";
import { BlockReader, linksIn, SLICE_CHARS } from "./block-reader.ts";
import { h } from "./dom.ts";
import { blockNodes } from "./markdown.ts";

const FRAME_MS = 30;

/** Markdown that grows. A long text is drawn a few slices at a time, which leaves the page time for the keyboard. */
export class StreamedMarkdown {
  readonly element = h("div", "markdown streaming");
  #reader = new BlockReader();
  #text = "";
  #finished = false;
  #openNodes: Node[] = [];
  #timer?: ReturnType<typeof setTimeout>;
  #pause = FRAME_MS;

  append(text: string): void {
    this.#text += text;
    this.#reader.unread += text;
    this.#timer ??= setTimeout(() => this.#draw(), this.#pause);
  }

  /** A short text is drawn afresh, and so is one that defines links, since it may have used them earlier. */
  finish(whole = this.#text): void {
    const links = linksIn(whole);
    if (whole.length <= SLICE_CHARS || whole !== this.#text || Object.keys(links).length > 0) {
      this.#reader = new BlockReader(links);
      this.#reader.unread = whole;
      this.#openNodes = [];
      this.element.replaceChildren();
    }
    this.#finished = true;
    this.#draw();
  }

  #draw(): void {
    clearTimeout(this.#timer);
    const began = performance.now();
    const closed = document.createDocumentFragment();
    let open: Token[];
    do {
      const step = this.#reader.step();
      closed.append(...step.closed.flatMap(blockNodes));
      open = step.open;
    } while (this.#reader.unread && performance.now() - began < FRAME_MS);
    for (const node of this.#openNodes) this.element.removeChild(node);
    this.#openNodes = open.flatMap(blockNodes);
    this.element.append(closed, ...this.#openNodes);
    // A costly block is drawn less often.
    this.#pause = Math.max(FRAME_MS, 10 * (performance.now() - began));
    this.#timer = this.#reader.unread ? setTimeout(() => this.#draw()) : undefined;
    if (this.#finished && !this.#reader.unread) this.element.classList.remove("streaming");
  }
}

export function markdown(text: string): HTMLElement {
  const drawn = new StreamedMarkdown();
  drawn.finish(text);
  return drawn.element;
}
