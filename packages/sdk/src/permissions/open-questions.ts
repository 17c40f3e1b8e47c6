import type { PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { UsageError } from "@pi2/ai/text";
import { loadAnswerCheck } from "@pi2/tools/internal";
import type { SessionEvent } from "../session/events.ts";

/** The open questions of one kind, oldest first. */
class PendingQuestions<Question, Answer> {
  readonly #open = new Map<string, { question: Question; settle(answer?: Answer): void }>();
  readonly #kind: string;

  constructor(kind: string) {
    this.#kind = kind;
  }

  /** Resolves to nothing if it is withdrawn. */
  wait(id: string, question: Question, signal?: AbortSignal): Promise<Answer | undefined> {
    return new Promise((resolve) => {
      const withdraw = () => settle();
      const settle = (answer?: Answer) => {
        this.#open.delete(id);
        signal?.removeEventListener("abort", withdraw);
        resolve(answer);
      };
      this.#open.set(id, { question, settle });
      signal?.addEventListener("abort", withdraw);
      if (signal?.aborted) withdraw();
    });
  }

  /** Returns the id of the one that was answered. If `check` throws, it stays open. */
  answer(
    answer: Answer | undefined,
    id = this.#open.keys().next().value,
    check?: (question: Question) => void,
  ): string {
    const open = id === undefined ? undefined : this.#open.get(id);
    if (id === undefined || !open) throw new UsageError(`No ${this.#kind}${id ? ` with the id "${id}"` : ""} is open.`);
    check?.(open.question);
    open.settle(answer);
    return id;
  }

  withdrawAll(): void {
    for (const { settle } of [...this.#open.values()]) settle();
  }
}

/** Questions that go out as events and are answered by commands, for a front end in another process. */
export class OpenQuestions {
  /** While the session opens, no command can be given. */
  answerable = false;
  readonly permissions = new PendingQuestions<PermissionQuestion, PermissionAnswer>("permission request");
  readonly others = new PendingQuestions<string, { choice?: string }>("question");
  readonly prompter: Required<Prompter>;
  /** One question that takes either an option or any other text. */
  readonly chooseOrType: (prompt: string, options: string[], signal?: AbortSignal) => Promise<string | undefined>;

  /** Until the questions are answerable, `early` is asked. Without it, the answer is no. */
  constructor(emit: (event: SessionEvent) => void, early?: Prompter) {
    let asked = 0;
    const ask = async (prompt: string, form: { options: string[]; free_text?: true }, signal?: AbortSignal) => {
      const question_id = String(++asked);
      const waiting = this.others.wait(question_id, prompt, signal);
      emit({ type: "question", question_id, prompt, ...form });
      const answer = await waiting;
      if (!answer) emit({ type: "question_withdrawn", question_id });
      return answer?.choice;
    };
    const select = async (prompt: string, options: readonly string[], signal?: AbortSignal) => {
      if (!this.answerable) return early?.select?.(prompt, options, signal);
      const choice = await ask(prompt, { options: [...options] }, signal);
      return options.find((option) => option === choice);
    };
    this.chooseOrType = (prompt, options, signal) => ask(prompt, { options, free_text: true }, signal);
    this.prompter = {
      select,
      input: async (prompt, signal) =>
        this.answerable ? ask(prompt, { options: [], free_text: true }, signal) : early?.input?.(prompt, signal),
      confirm: async (prompt, signal) =>
        this.answerable
          ? (await select(prompt, ["yes", "no"], signal)) === "yes"
          : (await early?.confirm?.(prompt, signal)) === true,
      permission: async (question, signal) => {
        const { permission_id = "" } = question;
        const answer = await this.permissions.wait(permission_id, question, signal);
        if (!answer) emit({ type: "permission_withdrawn", permission_id });
        return answer ?? { decision: "no" };
      },
    };
  }

  declineAll(): void {
    this.permissions.withdrawAll();
    this.others.withdrawAll();
  }
}

/** Resolves to what is wrong with an answer, such as an edited rule, so that a front end can ask again. */
export async function checkAnswer(question: PermissionQuestion, answer: PermissionAnswer): Promise<string | undefined> {
  const check = await loadAnswerCheck();
  try {
    check(question, answer);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
