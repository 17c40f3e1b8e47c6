import type { PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/sdk";
import { type Choice, type Console, diffRows, Field, Picker, wrap } from "@pi2/tui";

type Decision = PermissionAnswer["decision"];

/** Shows that the user is being waited for, while `answer` is open. */
export type Waiting = <Answer>(answer: Promise<Answer>, tool?: string) => Promise<Answer>;

export function prompterOf(screen: Console, waiting: Waiting): Required<Prompter> {
  async function approval(
    { prompt, tool, rules = [], diff }: PermissionQuestion,
    signal: AbortSignal,
  ): Promise<PermissionAnswer> {
    const always: Choice<Decision>[] =
      rules.length > 0 ? [{ key: "a", label: `Always, in this project: ${rules.join(" and ")}`, value: "always" }] : [];
    const question = {
      title: `Allow ${tool}?`,
      body: (width: number) => [...wrap([[prompt]], width), ...(diff ? [[], ...diffRows(diff, width)] : [])],
      choices: [
        { key: "y", label: "Yes", value: "yes" },
        ...always,
        { key: "n", label: "No", value: "no" },
        { key: "r", label: "No, with a reason", value: "no-reason" },
      ] satisfies Choice<Decision>[],
    };
    const decision = (await screen.choose<Decision>(question, signal)) ?? "no";
    if (decision !== "no-reason") return { decision };
    const reason = await screen.ask(new Field("Why not? The model will read this."), signal);
    return reason ? { decision, reason } : { decision: "no" };
  }

  return {
    permission: (question, signal) => waiting(approval(question, signal), question.tool),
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
  };
}
