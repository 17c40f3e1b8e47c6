import {
  acceptanceText,
  counted,
  discardText,
  type HttpClient,
  isMerged,
  messageOf,
  type RunDetail,
  type RunReview,
} from "@pi2/client";
import { html, nothing, type PropertyDeclarations } from "lit";
import { visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import { amountIn } from "./goal-form.ts";

type Action = RunReview["actions"][number];

const LABELS: Record<Action, string> = { accept: "Accept", merge: "Merge", resume: "Resume", discard: "Discard" };
const WORKING: Record<Action, string> = {
  accept: "Accepting.",
  merge: "Running the checks on the merged result. This goes on if you leave.",
  resume: "Resuming.",
  discard: "Discarding.",
};

/** Accept, merge, resume and discard, for a run that has ended. It fires `acted` after each. */
class RunActionsElement extends Part {
  static override properties: PropertyDeclarations = { client: { attribute: false }, detail: { attribute: false } };
  declare client: HttpClient;
  declare detail: RunDetail;
  #confirming?: Action;
  #working?: Action;
  #result = { text: "", failed: false };

  protected override render(): unknown {
    const { run, review, refusal } = this.detail;
    // With no review, it can at least be taken off the list of what needs a person.
    const actions = review?.actions ?? (run.state === "discarded" ? [] : (["discard"] as const));
    const [first] = actions;
    const button = (action: Action) =>
      html`<button class=${action === "discard" ? "risky" : action === first ? "primary" : ""} type="button" data-action=${action}
        ?disabled=${Boolean(refusal)} aria-disabled=${this.#working !== undefined}
        aria-expanded=${action === "accept" ? nothing : this.#confirming === action}
        @click=${() => this.#choose(action)}>${LABELS[action]}</button>`;
    const { text, failed } = this.#result;
    const confirming = this.#confirming && actions.some((action) => action === this.#confirming);
    return html`${actions.length > 0 ? html`<div class="actions">${actions.map(button)}</div>` : nothing}
      ${refusal && actions.length > 0 ? html`<p class="hint">${refusal}</p>` : nothing}
      ${this.#confirming && confirming ? this.#confirmation(this.#confirming) : nothing}
      <p class=${failed ? "note error" : "note outcome"} role="status" tabindex="-1">${this.#working ? WORKING[this.#working] : visible(text)}</p>`;
  }

  #confirmation(action: Action): unknown {
    const { run, review } = this.detail;
    const branch = html`<code>${visible(review?.branch ?? "")}</code>`;
    const field = (name: string, label: string, now: number | null) =>
      html`<label>${label}<input name=${name} inputmode="decimal" placeholder=${now ?? "No limit"}></label>`;
    const limits = html`<div class="pair">
      ${field("max_turns", "Most rounds in all", run.max_turns)}${field("budget", "Budget in all, in dollars", run.budget)}
    </div>`;
    const checks = review?.checks.map(({ name }) => html`<li><code>${visible(name)}</code></li>`);
    const content = {
      accept: nothing,
      merge: html`<p>Merges ${branch} into the branch that is checked out, if these pass on the result:</p><ul>${checks}</ul>`,
      resume: html`<p>It goes on in this server, with no more than the server's mode allows.</p>${run.kind === "goal" ? limits : nothing}`,
      discard: review?.branch
        ? html`<p>Deletes the branch ${branch} and its checkout.</p>`
        : review?.files.length
          ? html`<p>Takes back its changes to ${counted(review.files.length, "file")} in the project.</p>`
          : html`<p>Takes back whatever it has left in the project.</p>`,
    }[action];
    const submit = (event: Event) => {
      event.preventDefault();
      this.#act(action, new FormData(event.target as HTMLFormElement));
    };
    const cancel = () => this.#confirm(undefined, `[data-action=${action}]`);
    return html`<form class="card confirm" tabindex="-1" aria-label=${LABELS[action]} @submit=${submit}
      @keydown=${({ key }: KeyboardEvent) => key === "Escape" && cancel()}>
      ${content}
      <div class="actions">
        <button class=${action === "discard" ? "primary risky" : "primary"}>Yes, ${action}</button>
        <button class="quiet" type="button" @click=${cancel}>Cancel</button>
      </div>
    </form>`;
  }

  #choose(action: Action): void {
    if (this.#working) return;
    if (action === "accept") this.#act(action);
    // The form takes the focus, and not its button, so that a key which is held down confirms nothing.
    else this.#confirm(action, "form");
  }

  async #confirm(action: Action | undefined, focused: string): Promise<void> {
    this.#confirming = action;
    this.requestUpdate();
    await this.updateComplete;
    this.find(focused)?.focus();
  }

  async #act(action: Action, form?: FormData): Promise<void> {
    if (this.#working) return;
    this.#working = action;
    this.#result = { text: "", failed: false };
    // What was typed stays until it has been taken.
    this.#confirm(action === "resume" ? action : undefined, "[role=status]");
    try {
      this.#result = await this.#carryOut(action, form);
      this.#confirming = undefined;
    } catch (error) {
      this.#result = { text: messageOf(error), failed: true };
    }
    this.#working = undefined;
    this.requestUpdate();
    this.emit("acted");
  }

  async #carryOut(action: Action, form?: FormData): Promise<{ text: string; failed: boolean }> {
    const { id } = this.detail.run;
    if (action === "resume") {
      const number = (name: string, label: string) => amountIn(String(form?.get(name) ?? ""), label);
      await this.client.resumeRun(id, {
        max_turns: number("max_turns", "Most rounds"),
        budget: number("budget", "The budget"),
      });
      return { text: "", failed: false };
    }
    if (action === "discard") {
      const result = await this.client.discardRun(id);
      return { text: discardText(result, this.detail.run.project), failed: !result.discarded };
    }
    const result = await this.client.acceptRun(id, { merge: action === "merge" });
    if (action === "accept") return { text: "Accepted.", failed: false };
    return isMerged(result)
      ? { text: result.merge?.message ?? "", failed: false }
      : { text: acceptanceText(result), failed: true };
  }
}

define("pi2-run-actions", RunActionsElement);
