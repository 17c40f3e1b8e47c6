import type { PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/sdk";
import type { Output } from "../output.ts";

const ANSWERS = new Map<string, PermissionAnswer>(
  (["yes", "always", "no"] as const).flatMap((decision) => [
    [decision, { decision }],
    [decision.charAt(0), { decision }],
  ]),
);

export interface Asking {
  signal?: AbortSignal;
  masked?: boolean;
  /** Whether a line that was written without seeing the question can be meant as its answer. */
  fits?(line: string): boolean;
}

/** Whoever writes the lines, which are both prompts and answers. */
export abstract class Person implements Prompter {
  protected readonly output: Output;

  constructor(output: Output) {
    this.output = output;
  }

  abstract prompts(): AsyncIterable<string>;

  /** Resolves to nothing if there is no answer. */
  abstract ask(question: string, asking?: Asking): Promise<string | undefined>;

  async permission(
    { prompt, rules, diff }: PermissionQuestion,
    signal: AbortSignal,
  ): Promise<PermissionAnswer | undefined> {
    const always = rules?.length ? `"Always" allows ${rules.join(" and ")} in this project.` : "";
    const question = [prompt, diff?.trimEnd(), always, "Allow? [y]es, [a]lways, [n]o, or n and a reason:"];
    const known = (line: string) => ANSWERS.get(line.toLowerCase());
    const reasonIn = (line: string) => /^no?[,:]\s*(.+)|^n\s+(.+)/i.exec(line)?.slice(1).join("");
    const line = await this.ask(question.filter(Boolean).join("\n"), {
      signal,
      fits: (line) => Boolean(known(line) ?? /^n[\s,:]/i.test(line)),
    });
    if (line === undefined) return undefined;
    return known(line || "no") ?? { decision: "no-reason", reason: reasonIn(line) ?? line };
  }

  async confirm(question: string, signal?: AbortSignal): Promise<boolean> {
    return /^y(es)?$/i.test(
      (await this.ask(`${question} [y/N]`, { signal, fits: (line) => /^(y|yes|n|no)$/i.test(line) })) ?? "",
    );
  }

  async select(question: string, options: readonly string[], signal?: AbortSignal): Promise<string | undefined> {
    const chosen = (line = "") =>
      options.find((option) => option.toLowerCase() === line.toLowerCase()) ?? options[Number(line) - 1];
    const list = options.map((option, index) => `  ${index + 1}  ${option}`);
    return chosen(
      await this.ask([question, ...list, "Which?"].join("\n"), { signal, fits: (line) => chosen(line) !== undefined }),
    );
  }
}
