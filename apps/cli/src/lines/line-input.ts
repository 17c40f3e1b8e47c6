import type { PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/sdk";
import type { Output } from "../output.ts";

export interface AskOptions {
  signal?: AbortSignal;
  masked?: boolean;
  /** For piped input: whether the next line is a valid answer. */
  isAnswer?(line: string): boolean;
}

/** Asks questions that are answered with a line. */
export abstract class LineInput implements Prompter {
  protected readonly output: Output;

  constructor(output: Output) {
    this.output = output;
  }

  /** Resolves to nothing if there is no answer. */
  abstract ask(question: string, options?: AskOptions): Promise<string | undefined>;

  async permission(question: PermissionQuestion, signal: AbortSignal): Promise<PermissionAnswer | undefined> {
    const answer = await (await import("./approval.ts")).askApproval(this, this.output, question, signal);
    // Otherwise the user would type an answer, and it would be sent as a prompt.
    if (signal.aborted) this.output.note("That question no longer needs an answer.", "dim");
    return answer;
  }

  async confirm(question: string, signal?: AbortSignal): Promise<boolean> {
    return /^y(es)?$/i.test(
      (await this.ask(`${question} [y/N]`, { signal, isAnswer: (line) => /^(y|yes|n|no)$/i.test(line) })) ?? "",
    );
  }

  input(question: string, signal?: AbortSignal): Promise<string | undefined> {
    return this.ask(`${question}\nAnswer:`, { signal });
  }

  async select(question: string, options: readonly string[], signal?: AbortSignal): Promise<string | undefined> {
    const chosen = (line = "") =>
      options.find((option) => option.toLowerCase() === line.toLowerCase()) ?? options[Number(line) - 1];
    const list = options.map((option, index) => `  ${index + 1}  ${option}`);
    return chosen(
      await this.ask([question, ...list, "Which?"].join("\n"), {
        signal,
        isAnswer: (line) => chosen(line) !== undefined,
      }),
    );
  }
}
