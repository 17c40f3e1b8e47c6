import { type Child, fill, h } from "./dom.ts";

const TAIL_CHARS = 20_000;

/** A box that is open while its turn runs, and then folds to one line. */
export class Panel {
  readonly element: HTMLDetailsElement;
  readonly #summary = h("summary", "");
  readonly #body = h("div", "body");
  #tail?: Text;
  #touched = false;
  #scrolling = false;

  constructor(kind: "thinking" | "call" | "result" | "result failed" | "aside", label: string, summary = "") {
    this.element = h("details", { className: `panel ${kind}`, open: true }, this.#summary, this.#body);
    this.#summary.addEventListener("click", () => {
      this.#touched = true;
    });
    this.title(label, summary);
  }

  title(label: string, summary = ""): void {
    fill(this.#summary, [h("span", "label", label), h("span", "gist", summary)]);
  }

  show(...children: Child[]): this {
    this.#tail = undefined;
    fill(this.#body, children);
    return this;
  }

  /** Adds text, and keeps its end in view. Thinking is kept whole; of anything else, the last part. */
  stream(text: string): void {
    const prose = this.element.classList.contains("thinking");
    if (!this.#tail) {
      this.#tail = new Text();
      this.#body.append(h(prose ? "p" : "pre", "literal", this.#tail));
    }
    this.#tail.appendData(text);
    if (!prose && this.#tail.length > 2 * TAIL_CHARS) this.#tail.data = this.#tail.data.slice(-TAIL_CHARS);
    if (this.#scrolling) return;
    this.#scrolling = true;
    requestAnimationFrame(() => {
      this.#scrolling = false;
      if (!this.#body.matches(":hover")) this.#body.scrollTop = this.#body.scrollHeight;
    });
  }

  get text(): string {
    return this.#tail?.data ?? "";
  }

  /** One that the user has opened or folded stays as they left it. */
  fold(): void {
    if (!this.#touched) this.element.open = false;
  }
}
