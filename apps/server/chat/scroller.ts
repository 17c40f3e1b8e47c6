import { button, h } from "./dom.ts";

const NEAR_END = 40;

/** Follows content that grows, until the reader scrolls up. */
export class Scroller {
  readonly content = h("div", { className: "column", role: "log", ariaLabel: "Conversation" });
  readonly element = h("div", { className: "scroller", tabIndex: 0 }, this.content);
  readonly latest = Object.assign(
    button("latest", "↓ Latest", () => this.follow()),
    { hidden: true },
  );
  #top = 0;

  constructor() {
    const observer = new ResizeObserver(() => {
      this.#noticeScroll();
      if (this.latest.hidden) this.follow();
    });
    observer.observe(this.content);
    observer.observe(this.element);
    this.element.addEventListener("scroll", () => this.#noticeScroll());
  }

  follow(): void {
    this.element.scrollTop = this.element.scrollHeight;
    this.#top = this.element.scrollTop;
    this.latest.hidden = true;
  }

  /** Stops following, so that a panel that the reader opens stays in view. */
  stay(): void {
    this.latest.hidden = false;
    requestAnimationFrame(() => this.#noticeScroll());
  }

  #noticeScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    if (scrollHeight - scrollTop - clientHeight < NEAR_END) this.latest.hidden = true;
    else if (scrollTop < this.#top) this.latest.hidden = false;
    this.#top = scrollTop;
  }
}
