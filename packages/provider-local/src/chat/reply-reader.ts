import type { Reply } from "@pi2/ai";
import { CALL_START } from "./call-format.ts";
import { type Parser, StreamedText } from "./streamed-text.ts";
import type { Prompt } from "./template.ts";

/** A call counts only at the start of a line and outside a code fence; anywhere else it is an example. */
const CALL = `\n${CALL_START}`;
const FENCE = "\n```";

/** Sorts what a model writes into thinking, text and calls. */
export class ReplyReader {
  /** The first call has just opened, or is under way. From there on, the grammar must hold the model. */
  calling = false;
  readonly #text = new StreamedText();
  readonly #reply: Reply;
  readonly #prompt: Omit<Prompt, "text">;
  readonly #parser: Parser;

  constructor(reply: Reply, prompt: Omit<Prompt, "text">) {
    this.#reply = reply;
    this.#prompt = prompt;
    this.#parser = this.#read();
    this.write(prompt.begun);
  }

  write(text: string): void {
    this.#text.pending += text;
    this.#parser.next();
  }

  end(): void {
    this.#text.ended = true;
    this.#parser.next();
  }

  *#read(): Parser {
    const { thinking, format, tools } = this.#prompt;
    const thinks = yield* this.#text.skip(thinking.open);
    // Small models sometimes go from thinking straight to a call.
    this.calling = (thinks && (yield* this.#prose("thinking", [thinking.close]))) || (yield* this.#prose("text", []));
    if (!this.calling) return;
    do yield* format.read(this.#text, this.#reply, tools);
    while (yield* this.#text.until([CALL_START]));
  }

  /** Reads up to one of `ends`, or up to a call, in which case it returns true. */
  *#prose(kind: "text" | "thinking", ends: string[]): Parser<boolean> {
    const write = trimming((text) => this.#reply.write(kind, text));
    const calls = this.#prompt.tools.length > 0 ? [CALL] : [];
    this.#text.pending = `\n${this.#text.pending}`;
    for (let fenced = false; ; ) {
      const marker = yield* this.#text.until([...ends, FENCE, ...(fenced ? [] : calls)], write);
      if (marker !== FENCE && marker !== CALL) return false;
      // A token that runs on past the opening tag has got ahead of the grammar, so what it began stays text.
      if (marker === CALL && this.#text.pending.trim() === "") return true;
      if (marker === FENCE) fenced = !fenced;
      write(marker);
    }
  }
}

/** Passes text on without the blank lines that lead it and the white space that ends it. */
function trimming(write: (text: string) => void): (text: string) => void {
  let started = false;
  let space = "";
  return (text) => {
    const words = text.trimEnd();
    if (words) {
      write(started ? space + words : (space + words).replace(/^\s*\n/, ""));
      started = true;
      space = "";
    }
    space += text.slice(words.length);
  };
}
