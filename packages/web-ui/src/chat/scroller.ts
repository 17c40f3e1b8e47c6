const NEAR_END = 40;
/** Earlier messages are drawn before the reader gets there. */
const NEAR_TOP = 1200;

/** Follows content that grows, until the reader scrolls up. */
export class Scroller {
  following = true;
  readonly #changed: () => void;
  #box?: Element;
  #top = 0;
  /** Set while content is added above: how far the reader is from the end. */
  #held?: number;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** For Lit's `ref`. The box has one child, which holds the content. */
  attach = (box?: Element): void => {
    if (!box || box === this.#box) return;
    this.#box = box;
    const observer = new ResizeObserver(() => {
      if (this.#held !== undefined) box.scrollTop = box.scrollHeight - this.#held;
      this.#noticeScroll();
      if (this.following) this.follow();
    });
    observer.observe(box);
    observer.observe(box.firstElementChild ?? box);
    box.addEventListener("scroll", () => {
      const wentUp = box.scrollTop < this.#top;
      if (this.#held !== undefined) this.#held += this.#top - box.scrollTop;
      this.#noticeScroll();
      if (wentUp && !this.following) this.#loadIfNearTop();
    });
  };

  follow = (): void => {
    if (this.#box) this.#box.scrollTop = this.#box.scrollHeight;
    this.#top = this.#box?.scrollTop ?? 0;
    this.#set(true);
  };

  /** Stops following, so that a panel that the reader opens stays in view. */
  stay(): void {
    this.following = false;
    requestAnimationFrame(() => {
      this.#noticeScroll();
      this.#changed();
    });
  }

  /** Keeps in view what is there, while `work` adds content above it. */
  async keepPlace(work: () => unknown): Promise<void> {
    const box = this.#box as HTMLElement | undefined;
    if (!box || this.#held !== undefined) return;
    this.#set(false);
    const heightBefore = box.scrollHeight;
    this.#held = heightBefore - box.scrollTop;
    // The browser's own anchoring would count as the reader's scrolling.
    box.style.overflowAnchor = "none";
    await work();
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    box.style.overflowAnchor = "";
    this.#held = undefined;
    // The reader may have got to the top meanwhile, where no more scroll events come.
    if (box.scrollHeight > heightBefore) this.#loadIfNearTop();
  }

  #loadIfNearTop(): void {
    if (this.#box && this.#box.scrollTop < NEAR_TOP && this.#held === undefined)
      this.#box.querySelector<HTMLElement>(":scope > * > pi2-messages > * > .earlier")?.click();
  }

  #noticeScroll(): void {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = this.#box ?? {};
    if (scrollHeight - scrollTop - clientHeight < NEAR_END && this.#held === undefined) this.#set(true);
    else if (scrollTop < this.#top) this.#set(false);
    this.#top = scrollTop;
  }

  #set(following: boolean): void {
    if (following === this.following) return;
    this.following = following;
    this.#changed();
  }
}
