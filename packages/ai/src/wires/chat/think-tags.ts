import type { Reply } from "../../reply.ts";

const OPEN = "<think>";
const CLOSE = "</think>";
/** How much white space may come before the opener. A model that is stuck on blanks must not be held back for ever. */
const MAX_LEAD = 256;

/**
 * Separates the `<think>…</think>` with which local models begin a reply from the text after it. Where the chat
 * template has already written the opening tag, the thinking streams as text, and is corrected when the closing tag
 * arrives.
 */
export class ThinkTags {
  readonly #reply: Reply;
  #state: "start" | "thinking" | "unopened" | "closed" | "text" = "start";
  #held = "";
  /** The end of the text so far, and whether that is inside backticks. */
  #recent = "";
  #inCode = false;

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  push(delta: string): void {
    if (this.#state === "unopened" && !this.#held && !this.#recent.includes("<") && !/[<`]/.test(delta)) {
      // Most text is far from any tag, and then only its last character matters.
      this.#recent = delta || this.#recent;
      return void this.#reply.write("text", delta);
    }
    let text = this.#held + delta;
    this.#held = "";
    if (this.#state === "start") text = this.#start(text);
    if (this.#state === "thinking" || this.#state === "unopened") text = this.#untilClosed(text);
    if (this.#state === "closed") text = text.trimStart();
    if (this.#state === "closed" && text) this.#state = "text";
    this.#reply.write("text", text);
  }

  /** The server sends thinking by itself, so any tag is part of the text. */
  disable(): void {
    if (this.#state === "start") this.#state = "text";
  }

  flush(): void {
    this.#reply.write(this.#state === "thinking" ? "thinking" : "text", this.#held);
    this.#held = "";
    this.#state = "text";
  }

  #start(text: string): string {
    const start = text.trimStart();
    if (start.startsWith(OPEN)) {
      this.#state = "thinking";
      return start.slice(OPEN.length);
    }
    if (OPEN.startsWith(start) && text.length < MAX_LEAD) this.#held = text;
    else this.#state = "unopened";
    return this.#held ? "" : text;
  }

  /** Writes what precedes the closer, and returns what follows it. */
  #untilClosed(text: string): string {
    const opened = this.#state === "thinking";
    const at = text.indexOf(CLOSE);
    const last = text.lastIndexOf("<");
    const end = at >= 0 ? at : last >= 0 && CLOSE.startsWith(text.slice(last)) ? last : text.length;
    const before = text.slice(0, end);
    this.#reply.write(opened ? "thinking" : "text", before);
    if (!opened && this.#isAboutTags(before, at >= 0)) {
      this.#state = "text";
      return text.slice(end);
    }
    if (at < 0) {
      this.#held = text.slice(end);
      return "";
    }
    this.#reply.endProse("thinking");
    this.#state = "closed";
    return text.slice(at + CLOSE.length);
  }

  /** A reply may mention the tags: it has an opener later on, or its closer stands in code or as a word. */
  #isAboutTags(more: string, atCloser: boolean): boolean {
    this.#recent = this.#recent.slice(-OPEN.length) + more;
    if (more.includes("`") && more.split("`").length % 2 === 0) this.#inCode = !this.#inCode;
    return this.#recent.includes(OPEN) || (atCloser && (this.#inCode || /[ "'(]$/.test(this.#recent)));
  }
}
