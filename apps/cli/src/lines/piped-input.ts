import { once } from "node:events";
import { readLines } from "../stdin.ts";
import { type AskOptions, LineInput } from "./line-input.ts";

/** Piped input. A question takes the next line only if that reads as its answer; else it stays a prompt. */
export class PipedInput extends LineInput {
  readonly #lines = readLines();
  #next?: Promise<string | undefined>;

  async *prompts(): AsyncGenerator<string> {
    for (let line = await this.#peek(); line !== undefined; line = await this.#peek()) {
      this.#next = undefined;
      yield line;
    }
  }

  async ask(question: string, { signal, isAnswer = () => true }: AskOptions = {}): Promise<string | undefined> {
    if (signal?.aborted) return undefined;
    this.output.note(question);
    const aborted = signal ? [once(signal, "abort").then(() => undefined)] : [];
    const line = await Promise.race([this.#peek(), ...aborted]);
    if (line === undefined || !isAnswer(line)) return undefined;
    this.#next = undefined;
    return line;
  }

  #peek(): Promise<string | undefined> {
    this.#next ??= this.#lines.next().then(({ value }) => value);
    return this.#next;
  }
}
