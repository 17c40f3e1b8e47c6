import { type EventOf, rulesText } from "@pi2/client";
import type { Command } from "@pi2/sdk";
import { diffView } from "./diff.ts";
import { button, type Child, h, visible } from "./dom.ts";
import { inputView } from "./tool-panels.ts";

/** Sends an answer, and resolves to whether the question is settled. With `onError`, a refused answer leaves it open. */
type Respond = (command: Command, onError?: (message: string) => void) => Promise<boolean>;

export function approvalCard(request: EventOf<"permission_request">, respond: Respond): HTMLElement {
  const { permission_id, prompt, input, diff, rules = [], fixed_rules, options = [] } = request;
  const isSaid = (value: unknown) => typeof value === "string" && prompt.includes(value);
  const unsaid = Object.values(input).every(isSaid)
    ? []
    : Object.entries(input).filter(([name, value]) => name !== "command" || !isSaid(value));
  const decide = (decision: "yes" | "confined" | "outside") => answer({ type: "permission", permission_id, decision });
  const fields = rules.map((value, index) =>
    h("textarea", { value, rows: 1, spellcheck: false, ariaLabel: `Rule ${index + 1}` }),
  );
  const problem = h("p", { className: "note error", role: "alert", hidden: true });
  const editor = h(
    "div",
    { className: "rules", hidden: true },
    h("p", "hint", "Always allows these in this session. An empty one is dropped."),
    ...fields,
    problem,
  );
  const hint = h(
    "p",
    "hint",
    `Always allows ${rulesText(request)} in this session. `,
    !fixed_rules &&
      button("quiet", "Edit the rule", () => {
        [hint.hidden, editor.hidden] = [true, false];
        fields[0]?.focus();
      }),
  );
  function always() {
    if (editor.hidden) return answer({ type: "permission", permission_id, decision: "always" });
    const edited = fields.map(({ value }) => value.trim()).filter(Boolean);
    if (edited.length === 0) return decide("yes");
    return answer({ type: "permission", permission_id, decision: "always", rules: edited }, (message) => {
      [problem.textContent, problem.hidden] = [message, false];
      element.disabled = false;
      fields[0]?.focus();
    });
  }
  const refuse = () => {
    const reason = why.value.trim();
    return answer({
      type: "permission",
      permission_id,
      ...(reason ? { decision: "no-reason", reason } : { decision: "no" }),
    });
  };
  const why: HTMLInputElement = h("input", {
    placeholder: "Or say what to do instead",
    ariaLabel: "Why not",
    onkeydown: onEnter(refuse),
  });
  const { element, answer } = card("Approval needed", respond, [
    h("p", "literal", visible(prompt)),
    diff
      ? h("div", "subject", diffView(diff))
      : unsaid.length > 0 && h("div", "subject", inputView(Object.fromEntries(unsaid))),
    h(
      "div",
      "actions",
      button("primary", "Allow", () => decide("yes")),
      rules.length > 0 && button("", "Always", always),
      ...options.map(({ decision, label }) => button("", visible(label), () => decide(decision))),
      button("", "Deny", refuse),
      why,
    ),
    rules.length > 0 && hint,
    rules.length > 0 && !fixed_rules && editor,
  ]);
  return element;
}

export function questionCard(question: EventOf<"question">, respond: Respond): HTMLElement {
  const { question_id, prompt, options, free_text } = question;
  const choose = (choice?: string) => answer({ type: "answer", question_id, choice });
  const typed: HTMLInputElement = h("input", {
    ariaLabel: "Your answer",
    onkeydown: onEnter(() => choose(typed.value)),
  });
  const { element, answer } = card("Question", respond, [
    h("p", "literal", visible(prompt)),
    h(
      "div",
      "actions",
      ...options.map((option) => button("", visible(option), () => choose(option))),
      free_text && typed,
      free_text && button("primary", "Answer", () => choose(typed.value)),
      button("quiet", "Skip", () => choose()),
    ),
  ]);
  return element;
}

const onEnter = (act: () => unknown) => (event: KeyboardEvent) => {
  if (event.key !== "Enter" || event.isComposing) return;
  // The focus moves to the message, where the key would add a line.
  event.preventDefault();
  act();
};

/** The card itself takes the focus, and not a button, so that a key meant for the message approves nothing. */
function card(title: string, respond: Respond, children: Child[]) {
  const element = h("fieldset", { className: "card question", tabIndex: -1, ariaLabel: title });
  element.append(h("div", "", h("h2", "", title), ...children));
  async function answer(...[command, onError]: Parameters<Respond>): Promise<void> {
    element.disabled = true;
    element.dispatchEvent(new Event("answered", { bubbles: true }));
    if (await respond(command, onError)) element.remove();
    element.disabled = false;
  }
  return { element, answer };
}
