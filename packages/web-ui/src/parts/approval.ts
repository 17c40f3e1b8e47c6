import { type EventOf, messageOf, rulesText } from "@pi2/client";
import type { Command } from "@pi2/sdk";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { isEnter, scrollable, visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import "./diff.ts";
import { fieldsOf } from "./tool-call.ts";

export type Question = EventOf<"permission_request"> | EventOf<"question">;

/** A click that comes this soon was aimed at whatever was there before. */
const UNREAD_MS = 600;

/** Of a question, or of the event that withdraws it. */
export const idOf = (event: { question_id: string } | { permission_id: string }) =>
  "question_id" in event ? `question ${event.question_id}` : `permission ${event.permission_id}`;

/** The server saves no rule for the project, whatever the option's own label says. */
const CONFINED = "Yes, in the sandbox, and stop asking for commands that run there, in this session";

/** For a run in another process. That would save an "always" for the project, which the server lets no page do. */
export const onlyOnce = (question: Question): Question =>
  question.type === "permission_request"
    ? { ...question, rules: [], options: question.options?.filter(({ decision }) => decision !== "confined") }
    : question;

/** `<pi2-approval>`: a request for permission, or any other question. It fires `answered` once the answer is taken. */
export class ApprovalElement extends Part {
  static override properties: PropertyDeclarations = {
    question: { attribute: false },
    respond: { attribute: false },
    waiting: { type: Number },
  };
  declare question?: Question;
  /** Sends the answer. If it rejects, the card shows why, and can be answered again. */
  declare respond?: (command: Command<"permission" | "answer">) => unknown;
  /** How many more questions are behind this one. */
  declare waiting?: number;
  /** Tells a new question from the same one in a new object. */
  #shown = "";
  #unread = false;
  #timer?: ReturnType<typeof setTimeout>;
  #sent = false;
  #editing = false;
  #problem = "";

  /** The card takes the focus, and not a button, so that a key meant for the message approves nothing. */
  override focus(): void {
    this.updateComplete.then(() => this.find("fieldset")?.focus({ preventScroll: true }));
  }

  protected override willUpdate(changed: PropertyValues): void {
    const shown = changed.has("question") ? JSON.stringify(this.question ?? "") : this.#shown;
    if (shown === this.#shown) return;
    [this.#shown, this.#unread, this.#sent, this.#editing, this.#problem] = [shown, true, false, false, ""];
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#unread = false;
      this.requestUpdate();
    }, UNREAD_MS);
  }

  protected override render(): unknown {
    const { question, waiting } = this;
    if (!question) return nothing;
    const title = question.type === "question" ? "Question" : "Approval needed";
    return keyed(
      this.#shown,
      html`<fieldset class="card question" tabindex="-1" aria-label=${title} ?disabled=${this.#sent}><div>
        <h2>${title} ${waiting ? html`<span class="hint">and ${waiting} more</span>` : nothing}</h2>
        <p class="literal">${promptOf(question)}</p>
        ${question.type === "question" ? this.#choices(question) : this.#decisions(question)}
        ${this.#problem ? html`<p class="note error" role="alert">${this.#problem}</p>` : nothing}
      </div></fieldset>`,
    );
  }

  #choices({ question_id, options, free_text }: EventOf<"question">): unknown {
    const choose = (choice?: string) => this.#answer({ type: "answer", question_id, choice });
    const typed = () => (this.#typed() || options.length === 0 ? choose(this.#typed()) : this.find("input")?.focus());
    const placeholder = options.length > 0 ? "Or answer in your own words" : "";
    return html`<div class="actions">
      ${options.map((option) => this.#button(visible(option), () => choose(option)))}
      ${free_text ? [this.#field("Your answer", placeholder, typed), this.#button("Answer", typed, "primary")] : nothing}
      ${this.#button("Skip", () => choose(), "quiet")}
    </div>`;
  }

  #decisions(request: EventOf<"permission_request">): unknown {
    const { permission_id, rules = [], options = [] } = request;
    const decide = (decision: Command<"permission">["decision"], more = {}) =>
      this.#answer({ type: "permission", permission_id, decision, ...more });
    const refuse = () => (this.#typed() ? decide("no-reason", { reason: this.#typed() }) : decide("no"));
    const always = () => {
      if (!this.#editing) return decide("always");
      const edited = [...this.renderRoot.querySelectorAll("textarea")].map(({ value }) => value.trim()).filter(Boolean);
      return edited.length > 0 ? decide("always", { rules: edited }) : decide("yes");
    };
    return html`${subjectOf(request)}
      <div class="actions">
        ${this.#button("Allow", () => decide("yes"), "primary")}
        ${rules.length > 0 ? this.#button("Always", always) : nothing}
        ${this.#button("Deny", refuse)}
        ${this.#field("Why not", "Or say what to do instead", refuse)}
      </div>
      ${options.map(({ decision, label }) => this.#button(decision === "confined" ? CONFINED : visible(label), () => decide(decision), "option"))}
      ${rules.length > 0 ? this.#rules(request) : nothing}`;
  }

  #rules(request: EventOf<"permission_request">): unknown {
    const field = (rule: string, index: number) =>
      html`<textarea rows="1" spellcheck="false" aria-label="Rule ${index + 1}" .value=${rule}></textarea>`;
    if (this.#editing)
      return html`<div class="rules">
        <p class="hint">Always allows these in this session. An empty one is dropped.</p>
        ${request.rules?.map(field)}
      </div>`;
    const edit = () => {
      this.#editing = true;
      this.#redraw("textarea");
    };
    return html`<p class="hint">
      Always allows ${rulesText(request)} in this session.
      ${request.fixed_rules ? nothing : html`<button class="quiet" type="button" @click=${edit}>Edit the rule</button>`}
    </p>`;
  }

  /** `detail` counts the clicks in a row. It is 0 for a key, which needs a Tab first and so is no accident. */
  #button(label: string, act: () => unknown, kind = ""): unknown {
    const click = ({ detail }: MouseEvent) => (detail === 0 || (detail === 1 && !this.#unread)) && act();
    return html`<button class=${kind} type="button" aria-disabled=${this.#unread} @click=${click}>${label}</button>`;
  }

  #field(label: string, placeholder: string, act: () => unknown): unknown {
    const keydown = (event: KeyboardEvent) => {
      if (!isEnter(event)) return;
      // The focus moves to the message, where the key would add a line.
      event.preventDefault();
      act();
    };
    return html`<input aria-label=${label} placeholder=${placeholder} @keydown=${keydown}>`;
  }

  #typed(): string {
    return this.find<HTMLInputElement>("input")?.value.trim() ?? "";
  }

  async #answer(command: Command<"permission" | "answer">): Promise<void> {
    if (this.#sent) return;
    const shown = this.#shown;
    [this.#sent, this.#problem] = [true, ""];
    this.requestUpdate();
    try {
      await this.respond?.(command);
      this.emit("answered", command);
    } catch (error) {
      if (shown !== this.#shown) return;
      [this.#sent, this.#problem] = [false, messageOf(error)];
      this.#redraw(this.#editing ? "textarea" : "fieldset");
    }
  }

  async #redraw(focused: string): Promise<void> {
    this.requestUpdate();
    await this.updateComplete;
    this.find(focused)?.focus();
  }
}

/** A command stands out from the words around it. */
function promptOf(question: Question): unknown {
  const { prompt } = question;
  const command = question.type === "permission_request" && question.input.command;
  const at = typeof command === "string" && command ? prompt.lastIndexOf(command) : -1;
  if (at < 0) return visible(prompt);
  const end = at + String(command).length;
  return html`${visible(prompt.slice(0, at))}<code>${visible(prompt.slice(at, end))}</code>${visible(prompt.slice(end))}`;
}

/** The change, or whatever of the input the prompt does not say already. */
function subjectOf({ prompt, input, diff }: EventOf<"permission_request">): unknown {
  const isSaid = (value: unknown) => typeof value === "string" && prompt.includes(value);
  if (!diff && Object.values(input).every(isSaid)) return nothing;
  const unsaid = Object.entries(input).filter(([name, value]) => name !== "command" || !isSaid(value));
  const subject = diff ? html`<pi2-diff .patch=${diff}></pi2-diff>` : fieldsOf(Object.fromEntries(unsaid));
  return html`<div class="subject" ${scrollable()}>${subject}</div>`;
}

define("pi2-approval", ApprovalElement);
