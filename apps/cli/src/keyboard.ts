import type { PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/sdk";
import type { Output } from "./output.ts";
import { readLines } from "./stdin.ts";

const ANSWERS: Record<string, PermissionAnswer> = {
  y: { decision: "yes" },
  yes: { decision: "yes" },
  a: { decision: "always" },
  always: { decision: "always" },
  n: { decision: "no" },
  no: { decision: "no" },
  "": { decision: "no" },
};

/** The person at the terminal, who types both prompts and answers. */
export class Keyboard implements Prompter {
  readonly #output: Output;
  /** Lines typed while nobody asked. They are prompts for later, and never answer a question. */
  readonly #typedAhead: string[] = [];
  #waiting?: (line: string | undefined) => void;
  #state: "unopened" | "open" | "ended" = "unopened";

  constructor(output: Output) {
    this.#output = output;
  }

  async *prompts(): AsyncGenerator<string> {
    for (;;) {
      const line = this.#typedAhead.shift() ?? (await this.#ask("> "));
      if (line === undefined) return;
      yield line;
    }
  }

  async permission({ prompt, rules }: PermissionQuestion, signal: AbortSignal): Promise<PermissionAnswer> {
    if (this.#state === "unopened") await this.#open();
    this.#output.note(prompt, "yellow");
    if (rules?.length) this.#output.note(`"Always" allows ${rules.join(" and ")} in this project.`, "dim");
    const line = (await this.#ask("Allow? [y]es, [a]lways, [n]o, or type a reason to refuse: ", signal)) ?? "";
    return Object.hasOwn(ANSWERS, line.toLowerCase())
      ? (ANSWERS[line.toLowerCase()] ?? { decision: "no" })
      : { decision: "no-reason", reason: line };
  }

  async confirm(question: string, signal?: AbortSignal): Promise<boolean> {
    if (this.#state === "unopened") await this.#open();
    return /^y(es)?$/i.test((await this.#ask(`${question} [y/N] `, signal)) ?? "");
  }

  /** Starts to read, and lets whatever the terminal already holds arrive. */
  async #open(): Promise<void> {
    this.#state = "open";
    this.#read()
      .catch(() => {})
      .then(() => {
        this.#state = "ended";
        this.#waiting?.(undefined);
      });
    await new Promise((resolve) => setTimeout(resolve, 20));
  }

  async #read(): Promise<void> {
    for await (const line of readLines()) {
      if (this.#waiting) this.#waiting(line);
      else this.#typedAhead.push(line);
    }
  }

  #ask(question: string, signal?: AbortSignal): Promise<string | undefined> {
    if (this.#state === "ended" || signal?.aborted) return Promise.resolve(undefined);
    if (this.#state === "unopened") void this.#open();
    this.#output.note(question, undefined, "");
    return new Promise((resolve) => {
      const giveUp = () => this.#waiting?.(undefined);
      signal?.addEventListener("abort", giveUp);
      this.#waiting = (line) => {
        signal?.removeEventListener("abort", giveUp);
        this.#waiting = undefined;
        if (line === undefined) this.#output.note("");
        resolve(line);
      };
    });
  }
}
