import { spawnSync } from "node:child_process";
import { readLines } from "../stdin.ts";
import { type AskOptions, LineInput } from "./line-input.ts";

/** Lines typed at a terminal. */
export class Keyboard extends LineInput {
  /** Lines typed while nobody asked. They are prompts for later, and never answer a question. */
  readonly #typedAhead: string[] = [];
  /** Pending reads. A plugin may ask while the prompt is open, so the newest gets the next line. */
  readonly #waiting = new Set<(line?: string) => void>();
  #opened?: Promise<unknown>;
  #ended = false;

  async *prompts(): AsyncGenerator<string> {
    for (;;) {
      const line = this.#typedAhead.shift() ?? (await this.#next(">"));
      if (line === undefined) return;
      yield line;
    }
  }

  async ask(question: string, { signal, masked }: AskOptions = {}): Promise<string | undefined> {
    await this.#open();
    const echo = (setting: string) =>
      masked && spawnSync("stty", [setting], { stdio: ["inherit", "ignore", "ignore"] });
    echo("-echo");
    return this.#next(question, signal).finally(() => echo("echo") && this.output.note(""));
  }

  /** Starts to read, and lets whatever the terminal already holds arrive. */
  #open(): Promise<unknown> {
    if (!this.#opened) {
      this.#read()
        .catch(() => {})
        .then(() => {
          this.#ended = true;
          for (const answer of this.#waiting) answer();
        });
    }
    this.#opened ??= new Promise((resolve) => setTimeout(resolve, 20));
    return this.#opened;
  }

  async #read(): Promise<void> {
    for await (const line of readLines()) {
      const answer = [...this.#waiting].at(-1);
      if (answer) answer(line);
      else this.#typedAhead.push(line);
    }
  }

  #next(question: string, signal?: AbortSignal): Promise<string | undefined> {
    if (this.#ended || signal?.aborted) return Promise.resolve(undefined);
    void this.#open();
    this.output.note(`${question} `, undefined, "");
    return new Promise((resolve) => {
      const giveUp = () => answer();
      const answer = (line?: string) => {
        signal?.removeEventListener("abort", giveUp);
        this.#waiting.delete(answer);
        if (line === undefined) this.output.note("");
        resolve(line);
      };
      signal?.addEventListener("abort", giveUp);
      this.#waiting.add(answer);
    });
  }
}
