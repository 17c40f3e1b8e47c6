import type { PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/sdk";
import { type Console, Picker, wrap } from "@pi2/tui";
import { OptionalField } from "./optional-field.ts";

/** Shows that the user is being waited for, while `answer` is open. */
export type Waiting = <Answer>(answer: Promise<Answer>, about?: PermissionQuestion) => Promise<Answer>;

export function prompterOf(screen: Console, waiting: Waiting): Required<Prompter> {
  async function approval(question: PermissionQuestion, signal: AbortSignal): Promise<PermissionAnswer> {
    return (await import("./approval.ts")).askApproval(screen, question, signal);
  }

  return {
    permission: (question, signal) => waiting(approval(question, signal), question),
    async confirm(text, signal) {
      const choices = [
        { key: "n", label: "No", value: false },
        { key: "y", label: "Yes", value: true },
      ];
      return (
        (await waiting(
          screen.choose({ title: "pi2 asks", body: (width) => wrap([[text]], width), choices }, signal),
        )) ?? false
      );
    },
    select(question, options, signal) {
      const choices = options.map((value) => ({ label: value, value }));
      return waiting(screen.pauseInTyping().then(() => screen.ask(new Picker(question, choices), signal)));
    },
    input: (question, signal) =>
      waiting(screen.pauseInTyping().then(() => screen.ask(new OptionalField(question), signal))),
  };
}
