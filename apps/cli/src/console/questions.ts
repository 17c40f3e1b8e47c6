import { messageOf, oneLine } from "@pi2/ai/text";
import type { Question } from "@pi2/host";
import type { Command, PermissionAnswer, PermissionQuestion, Prompter, Session, SessionEvent } from "@pi2/sdk";
import { chooseOrType } from "@pi2/sdk";
import { type Console, Picker, wrap } from "@pi2/tui";

/** Shows that the user is being waited for, while `answer` is open. */
export type WhileWaiting = <Answer>(answer: Promise<Answer>, about?: PermissionQuestion) => Promise<Answer>;

const MAX_KEYS = 9;
const TITLE_CHARS = 50;
const HINT_COLUMNS = 36;

/** A picker gets about half of the screen, and its title cannot scroll. */
function fitsPicker(question: string, options: number): boolean {
  const { columns, rows } = process.stdout;
  return wrap([[question]], Math.max(20, columns - HINT_COLUMNS)).length + Math.min(options, 3) <= rows / 2;
}

export function prompterOf(screen: Console, waiting: WhileWaiting): Required<Prompter> {
  async function approval(question: PermissionQuestion, signal: AbortSignal): Promise<PermissionAnswer> {
    return (await import("./dialogs.ts")).askApproval(screen, question, signal);
  }

  async function text(question: string, signal?: AbortSignal): Promise<string | undefined> {
    const { askText } = await import("./dialogs.ts");
    await screen.pauseInTyping();
    return askText(screen, question, signal);
  }

  return {
    permission: (question, signal) => waiting(approval(question, signal), question),
    async confirm(question, signal) {
      const choices = [
        { key: "n", label: "No", value: false },
        { key: "y", label: "Yes", value: true },
      ];
      return (
        (await waiting(
          screen.choose({ title: "pi2 asks", body: (width) => wrap([[question]], width), choices }, signal),
        )) ?? false
      );
    },
    select(question, options, signal) {
      const choices = options.map((value, index) => ({ key: String(index + 1), label: value, value }));
      if (options.length <= MAX_KEYS && !fitsPicker(question, options.length)) {
        // The start of the question names who asks, and may scroll out of view, so the title repeats it.
        const title = oneLine(question, TITLE_CHARS);
        return waiting(screen.choose({ title, body: (width) => wrap([[question]], width), choices }, signal));
      }
      return waiting(screen.pauseInTyping().then(() => screen.ask(new Picker(question, choices), signal)));
    },
    input: (question, signal) => waiting(text(question, signal)),
  };
}

/** Puts a session's open questions to the user, and takes away each that is withdrawn or that another client answers. */
export class Answerer {
  readonly #prompter: Required<Prompter>;
  readonly #show: (event: SessionEvent) => void;
  readonly #open = new Map<string, { question: Question; withdrawn: AbortController }>();
  #session?: Pick<Session, "execute">;

  constructor(prompter: Required<Prompter>, show: (event: SessionEvent) => void) {
    this.#prompter = prompter;
    this.#show = show;
  }

  start(session: Pick<Session, "execute">): void {
    this.#session = session;
    for (const { question, withdrawn } of this.#open.values()) void this.#answer(question, withdrawn.signal);
  }

  /** The questions stay open. */
  stop(): void {
    this.#session = undefined;
    for (const { withdrawn } of this.#open.values()) withdrawn.abort();
  }

  hear(event: SessionEvent): void {
    if (event.type === "permission_request" || event.type === "question") {
      const withdrawn = new AbortController();
      this.#open.set(keyOf(event), { question: event, withdrawn });
      if (this.#session) void this.#answer(event, withdrawn.signal);
    } else if (event.type === "permission_withdrawn" || event.type === "question_withdrawn") {
      this.#open.get(keyOf(event))?.withdrawn.abort();
      this.#open.delete(keyOf(event));
    }
  }

  async #answer(question: Question, signal: AbortSignal): Promise<void> {
    while (!signal.aborted && this.#session) {
      const command = await this.#ask(question, signal);
      if (signal.aborted) return;
      try {
        return void (await this.#session?.execute(command));
      } catch (error) {
        // Unless another client was quicker, the answer was refused, and the question is still open.
        if (!signal.aborted) this.#show({ type: "notice", message: messageOf(error) });
      }
    }
  }

  async #ask(question: Question, signal: AbortSignal): Promise<Command<"permission" | "answer">> {
    const prompter = this.#prompter;
    if (question.type === "permission_request") {
      const answer = (await prompter.permission(question, signal)) ?? { decision: "no" };
      return { type: "permission", permission_id: question.permission_id, ...answer } as Command<"permission">;
    }
    const { prompt, options, free_text, question_id } = question;
    const choose = async () => {
      if (free_text) return chooseOrType(prompter, prompt, options, signal);
      if (options.join() !== "yes,no") return prompter.select(prompt, options, signal);
      return (await prompter.confirm(prompt, signal)) ? "yes" : "no";
    };
    return { type: "answer", question_id, choice: await choose() };
  }
}

const keyOf = (event: { permission_id: string } | { question_id: string }) =>
  "permission_id" in event ? `permission ${event.permission_id}` : `question ${event.question_id}`;
