import type { Command } from "@pi2/sdk";
import { diffView } from "./diff.ts";
import { button, type Child, type EventOf, h, visible } from "./dom.ts";
import { inputView } from "./tool-panels.ts";

/** Sends an answer, and resolves to whether the question is settled. */
type Respond = (command: Command) => Promise<boolean>;

export function approvalCard(request: EventOf<"permission_request">, respond: Respond): HTMLElement {
  const { permission_id, prompt, input, diff, rules = [] } = request;
  const saidInFull = Object.values(input).every((value) => typeof value === "string" && prompt.includes(value));
  const decide = (decision: "yes" | "always") => answer({ type: "permission", permission_id, decision });
  const refuse = () => {
    const reason = why.value.trim();
    return answer({
      type: "permission",
      permission_id,
      ...(reason ? { decision: "no-reason", reason } : { decision: "no" }),
    });
  };
  const why = h("input", {
    placeholder: "Or say what to do instead",
    ariaLabel: "Why not",
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      // The focus moves to the message, where the key would add a line.
      event.preventDefault();
      refuse();
    },
  });
  const { element, answer } = card("Approval needed", respond, [
    h("p", "literal", visible(prompt)),
    diff ? h("div", "subject", diffView(diff)) : !saidInFull && h("div", "subject", inputView(input)),
    h(
      "div",
      "actions",
      button("primary", "Allow", () => decide("yes")),
      rules.length > 0 && button("", "Always", () => decide("always")),
      button("", "Deny", refuse),
      why,
    ),
    rules.length > 0 && h("p", "hint", `Always allows ${visible(rules.join(", "))} in this session.`),
  ]);
  return element;
}

export function questionCard({ question_id, prompt, options }: EventOf<"question">, respond: Respond): HTMLElement {
  const choose = (choice?: string) => answer({ type: "answer", question_id, choice });
  const { element, answer } = card("Question", respond, [
    h("p", "literal", visible(prompt)),
    h(
      "div",
      "actions",
      ...options.map((option) => button("", visible(option), () => choose(option))),
      button("quiet", "Skip", () => choose()),
    ),
  ]);
  return element;
}

/** The card itself takes the focus, and not a button, so that a key meant for the message approves nothing. */
function card(title: string, respond: Respond, children: Child[]) {
  const element = h("fieldset", { className: "card question", tabIndex: -1, ariaLabel: title });
  element.append(h("div", "", h("h2", "", title), ...children));
  async function answer(command: Command): Promise<void> {
    element.disabled = true;
    element.dispatchEvent(new Event("answered", { bubbles: true }));
    if (await respond(command)) element.remove();
    element.disabled = false;
  }
  return { element, answer };
}
