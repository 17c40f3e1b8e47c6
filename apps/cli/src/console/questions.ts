import { oneLine } from "@pi2/client";
import type { PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/sdk";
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
