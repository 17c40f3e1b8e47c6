import type { HttpClient } from "@pi2/client";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { define, Part } from "../base/part.ts";
import { canNotify, notifies, setNotifying } from "./alerts.ts";
import { keptGoal } from "./goal-form.ts";
import "./run-list.ts";
import type { RunListElement } from "./run-list.ts";
import "./run-page.ts";

/**
 * `<pi2-runs>`: the list of runs with the form for a new goal, or with `run`, that one run. It fires `runchange` when
 * the user goes from one to the other, and `opensession` for a run's conversation.
 */
export class RunsElement extends Part {
  static override properties: PropertyDeclarations = { client: { attribute: false }, run: {} };
  declare client?: HttpClient;
  /** The id of the run that is shown. */
  declare run?: string;
  #writing = false;

  protected override willUpdate(changed: PropertyValues): void {
    if (this.client && changed.has("client")) this.#writing = !keptGoal(this.client).isEmpty;
  }

  protected override updated(changed: PropertyValues): void {
    if (!changed.has("run")) return;
    this.scrollTop = 0;
    const left = changed.get("run");
    // After whoever holds this element has moved the focus for the new address.
    if (left && !this.run) setTimeout(() => this.find<RunListElement>("pi2-run-list")?.focusRun(left));
  }

  protected override render(): unknown {
    const { client, run } = this;
    if (!client) return nothing;
    const show = ({ detail }: CustomEvent<{ run?: string }>) => this.#show(detail.run);
    if (run) {
      const page = html`<pi2-run-page .client=${client} .run=${run}
        @opensession=${({ detail }: CustomEvent) => this.emit("opensession", detail)}></pi2-run-page>`;
      return html`<div class="runs-column">
        <div class="actions"><button class="quiet back" type="button" @click=${() => this.#show()}>All runs</button></div>
        ${keyed(run, page)}
      </div>`;
    }
    const started = (event: CustomEvent) => {
      this.#writing = false;
      show(event);
    };
    const form = html`<pi2-goal-form .client=${client} @started=${started} @close=${() => this.#write(false)}></pi2-goal-form>`;
    const toggle = () => setNotifying(!notifies()).then(() => this.requestUpdate());
    const notify = html`<button class="quiet notify" type="button" role="switch" aria-checked=${notifies()} @click=${toggle}>Notifications</button>`;
    return html`<div class="runs-column">
      <div class="actions">
        <button class="primary new-goal" type="button" ?hidden=${this.#writing} @click=${() => this.#write(true)}>New goal</button>
        ${canNotify() ? notify : nothing}
      </div>
      ${this.#writing ? form : nothing}
      <pi2-run-list .client=${client} @runchange=${show}></pi2-run-list>
    </div>`;
  }

  #show(run?: string): void {
    this.run = run;
    this.requestUpdate();
    this.emit("runchange", { run });
  }

  async #write(writing: boolean): Promise<void> {
    this.#writing = writing;
    this.requestUpdate();
    await this.updateComplete;
    this.find(writing ? "pi2-goal-form" : ".new-goal")?.focus();
  }
}

define("pi2-runs", RunsElement);
