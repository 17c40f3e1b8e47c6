import { age, counted, type HttpClient, type RunInfo, runAttempts } from "@pi2/client";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import { badge, figures, stateOf } from "./facts.ts";
import { RunWatch } from "./run-watch.ts";

/** How many rows of a group are drawn at first, and how many more for each request. */
const PAGE = 30;
const GROUPS = ["Need you", "Running", "Ended"] as const;

const groupOf = (run: RunInfo) => GROUPS[({ asks: 0, busy: 1, good: 2, bad: 2, over: 2 } as const)[stateOf(run).tone]];

/** `<pi2-run-list>`: the runs of a project, with those that need a person first. It fires `runchange` when one is chosen. */
export class RunListElement extends Part {
  static override properties: PropertyDeclarations = { client: { attribute: false }, runs: { attribute: false } };
  /** With this, the list keeps itself up to date. */
  declare client?: HttpClient;
  /** Without a client, these are shown. */
  declare runs?: readonly RunInfo[];
  #stopListening?: () => void;
  #rows = PAGE;

  /** Puts the focus on this run's row. */
  async focusRun(id: string): Promise<void> {
    await this.updateComplete;
    this.find(`[data-run="${CSS.escape(id)}"]`)?.focus();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stop();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("client")) this.#stop();
    if (this.client && this.isConnected)
      this.#stopListening ??= RunWatch.of(this.client).listen(() => this.requestUpdate());
  }

  protected override render(): unknown {
    const { runs = this.runs, problem = "" } = this.client ? RunWatch.of(this.client) : {};
    const none = html`<div class="no-runs">
      <h2>No runs yet</h2>
      <p class="hint">Every goal of this project shows here, also one that a terminal started with <code>pi2 --goal</code> or <code>--detach</code>.</p>
    </div>`;
    const groups = GROUPS.map((name) => this.#group(name, runs?.filter((run) => groupOf(run) === name) ?? []));
    return html`<div class="run-list">
      <p class="note error" role="status">${problem}</p>
      ${runs?.length === 0 ? none : groups}
    </div>`;
  }

  #group(name: string, runs: RunInfo[]): unknown {
    if (runs.length === 0) return nothing;
    // Whoever waits comes before what can be read later.
    const shown = runs
      .toSorted((a, b) => Number(b.state === "waiting") - Number(a.state === "waiting"))
      .slice(0, this.#rows);
    const showMore = () => {
      this.#rows += PAGE;
      this.requestUpdate();
    };
    const more = html`<button class="quiet" type="button" @click=${showMore}>
      Show ${counted(Math.min(PAGE, runs.length - shown.length), "more run")}
    </button>`;
    return html`<section aria-label=${name}>
      <h2>${name} <span class="hint">${runs.length}</span></h2>
      <ul>${repeat(
        shown,
        ({ id }) => id,
        (run) => this.#row(run),
      )}</ul>
      ${runs.length > shown.length ? more : nothing}
    </section>`;
  }

  #row(run: RunInfo): unknown {
    const { id, title, branch, reason, started_at } = run;
    const asks = stateOf(run).tone === "asks" && reason;
    return html`<li><button class="run-row" type="button" data-run=${id} @click=${() => this.emit("runchange", { run: id })}>
      <span class="what">
        <span class="name">${visible(title) || id}</span>
        <span class="where">${badge(run)}<span class="hint">${[age(started_at), branch, id, runAttempts(run)].filter(Boolean).join(" · ")}</span></span>
      </span>
      ${figures(run)}
      ${asks ? html`<span class="why">${visible(reason)}</span>` : nothing}
    </button></li>`;
  }

  #stop(): void {
    this.#stopListening?.();
    this.#stopListening = undefined;
  }
}

define("pi2-run-list", RunListElement);
