import type { Reply } from "../../reply.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/**
 * Parts the `<think>…</think>` with which local models begin a reply from the text after it. Where the chat template
 * has already written the opener, the thinking streams as text, and is put right when its closer arrives.
 */
export class ThinkTags {
  readonly #reply: Reply;
  #state: "start" | "thinking" | "unopened" | "closed" | "text" = "start";
  #held = "";
  #inCode = false;

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  push(delta: string): void {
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
    if (OPEN.startsWith(start)) this.#held = text;
    else this.#state = "unopened";
    return this.#held ? "" : text;
  }

  /** Writes what precedes the closer, and returns what follows it. */
  #untilClosed(text: string): string {
    const opened = this.#state === "thinking";
    // With no opener, only a closer that ends its line outside code counts: prose may mention the tag.
    const closer = opened ? CLOSE : `${CLOSE}\n`;
    const at = text.indexOf(closer);
    const last = text.lastIndexOf("<");
    const end = at >= 0 ? at : last >= 0 && closer.startsWith(text.slice(last)) ? last : text.length;
    const before = text.slice(0, end);
    this.#reply.write(opened ? "thinking" : "text", before);
    if (before.includes("`") && before.split("`").length % 2 === 0) this.#inCode = !this.#inCode;
    if (at < 0) {
      this.#held = text.slice(end);
      return "";
    }
    if (!opened && this.#inCode) {
      this.#state = "text";
      return text.slice(at);
    }
    this.#reply.endProse("thinking");
    this.#state = "closed";
    return text.slice(at + closer.length);
  }
}
