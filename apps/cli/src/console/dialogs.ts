import { approvalTitle, rulesText, sessionChoices } from "@pi2/client";
import type { PermissionAnswer, PermissionQuestion, SessionInfo } from "@pi2/sdk";
import { type Choice, type Console, diffRows, Field, type Input, Picker, wrap } from "@pi2/tui";
import { editRules, isEditable } from "../edit-rules.ts";

/** Unlike other fields, it can be left empty. */
class OptionalField extends Field {
  override handle(input: Input): { answer: string } | undefined {
    return input.type === "key" && input.key === "enter" ? { answer: this.editor.value.trim() } : super.handle(input);
  }
}

export const askText = (screen: Console, question: string, signal?: AbortSignal) =>
  screen.ask(new OptionalField(question), signal);

export const askSession = (screen: Console, sessions: SessionInfo[]) =>
  screen.ask(new Picker("Resume a session", sessionChoices(sessions)));

type Picked = PermissionAnswer["decision"] | "edit";

export async function askApproval(
  screen: Console,
  question: PermissionQuestion,
  signal: AbortSignal,
): Promise<PermissionAnswer> {
  const { prompt, diff } = question;
  const looks = { highlighter: screen.highlighter, path: String(question.input.path ?? "") };
  const box = {
    title: approvalTitle(question),
    body: (width: number) => [...wrap([[prompt]], width), ...(diff ? [[], ...diffRows(diff, width, looks)] : [])],
    choices: choicesFor(question),
  };
  for (;;) {
    const decision = (await screen.choose<Picked>(box, signal)) ?? "no";
    if (decision === "no-reason") {
      const reason = await screen.ask(new Field("Why not? The model will read this."), signal);
      return reason ? { decision, reason } : { decision: "no" };
    }
    if (decision !== "edit") return { decision };
    const answer = await editRules(question, (title, rule) => {
      const field = new OptionalField(`${title}: Enter remembers it, and an empty one is dropped.`);
      field.editor.value = rule;
      return screen.ask(field, signal);
    });
    // Esc in the field leads back to the question.
    if (answer) return answer;
  }
}

/** The rarer ones come last, so that the arrows always reach "No" by the same keys. */
function choicesFor(question: PermissionQuestion): Choice<Picked>[] {
  const { rules = [], options = [] } = question;
  const choices: (Choice<Picked> | false)[] = [
    { key: "y", label: "Yes", value: "yes" },
    rules.length > 0 && { key: "a", label: `Always, in this project: ${rulesText(question)}`, value: "always" },
    { key: "n", label: "No", value: "no" },
    { key: "r", label: "No, with a reason", value: "no-reason" },
    ...options.map(({ decision, label }) => ({ key: decision.charAt(0), label, value: decision })),
    isEditable(question) && { key: "e", label: "Always, but edit the rule first", value: "edit" },
  ];
  return choices.filter((choice) => choice !== false);
}
