import { h } from "./dom.ts";
import { markdownBlocks } from "./markdown.ts";

const FRAME_MS = 30;
/** What follows a list and a blank line may yet turn out to be its next item. */
const OPEN_BLOCKS = 3;

/** Markdown that grows. Only its last blocks are parsed again, so a frame's cost does not grow with the reply. */
export class StreamedMarkdown {
  readonly element = h("div", "markdown streaming");
  #open = "";
  #openNodes: Node[] = [];
  #timer?: ReturnType<typeof setTimeout>;
  #pause = FRAME_MS;

  append(text: string): void {
    this.#open += text;
    this.#timer ??= setTimeout(() => this.#draw(), this.#pause);
  }

  /** Given the whole text, draws that afresh: a link may have been defined after its use. */
  finish(whole?: string): void {
    if (whole !== undefined) [this.#open, this.#openNodes] = [whole, [...this.element.childNodes]];
    this.#draw();
    this.element.classList.remove("streaming");
  }

  #draw(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const began = performance.now();
    const blocks = markdownBlocks(this.#open);
    for (const node of this.#openNodes) this.element.removeChild(node);
    for (const { nodes } of blocks) this.element.append(...nodes);
    const open = blocks.slice(-OPEN_BLOCKS);
    if (open.length < blocks.length) this.#open = open.map(({ source }) => source).join("");
    this.#openNodes = open.flatMap(({ nodes }) => nodes);
    // One huge block is drawn less often, which leaves the page time for the keyboard.
    this.#pause = Math.max(FRAME_MS, 10 * (performance.now() - began));
  }
}
