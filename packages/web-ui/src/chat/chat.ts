import { HttpClient, messageOf, type SessionListing } from "@pi2/client";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { guard } from "lit/directives/guard.js";
import { newSessionId } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import type { ToolRenderers } from "../parts/tool-call.ts";
import { RunAlerts } from "../runs/alerts.ts";
import { RunWatch } from "../runs/run-watch.ts";
import { Conversation } from "./conversation.ts";
import "../runs/runs-screen.ts";
import { unsentTexts } from "./drafts.ts";
import { isUnauthorised } from "./outbox.ts";
import "./picker.ts";
import type { PickerElement } from "./picker.ts";
import { type Page, Sender } from "./sender.ts";
import { sessionList } from "./session-list.ts";
import "./session-screen.ts";
import { tokenForm } from "./token-form.ts";

const LIST_EVERY_MS = 5000;
/** A browser has six connections to a server for all its tabs, so a hidden one soon gives up its own. */
const HIDDEN_MS = 2000;

/**
 * `<pi2-chat>`: the whole app. It fires `sessionchange` when another session is shown, `screenchange` when the user
 * goes to another screen or run, `tokenchange` when the user enters a token, and `alertchange` with a few words on
 * the runs that wait or have just ended.
 */
export class ChatElement extends Part {
  static override properties: PropertyDeclarations = {
    session: { reflect: true },
    screen: { reflect: true },
    run: { reflect: true },
    endpoint: {},
    // No attribute, so that it is no part of the document.
    token: { attribute: false },
    renderers: { attribute: false },
  };
  /** The session's id. Without one, it makes one up. */
  declare session?: string | null;
  /** `runs` shows the runs in place of the session. */
  declare screen?: "runs" | null;
  /** The id of the run that the screen `runs` shows. */
  declare run?: string | null;
  /** The server's address. By default, that is where this script comes from. */
  declare endpoint?: string | null;
  declare token?: string;
  declare renderers?: ToolRenderers;

  readonly client: HttpClient = new HttpClient({
    url: () => this.#server,
    token: () => this.token ?? "",
    // The request may be from before the token was set, so the latest listing decides.
    onUnauthorised: () => this.#listingsOpen === 0 && this.#refreshList(),
  });
  #shown?: { conversation: Conversation; sender: Sender };
  /** The server and the token that are in use. */
  #connection = "";
  #listing?: SessionListing;
  #listings = 0;
  #listingsOpen = 0;
  #problem = "";
  #locked = false;
  #drawer = false;
  #connected?: AbortController;
  readonly #alerts = new RunAlerts(
    (run) => this.#go({ screen: "runs", run }),
    (text) => {
      this.emit("alertchange", text);
      this.requestUpdate();
    },
  );

  readonly #page: Page = {
    listing: () => this.client.sessions(),
    pick: async (title, options) => this.find<PickerElement>("pi2-picker")?.pick(title, options),
    openSession: (id = newSessionId()) => this.#go({ session: id, screen: null, run: null }),
    openRuns: (run) => this.#go({ screen: "runs", run: run ?? null }),
  };

  get #server(): string {
    // Not written as `new URL(…, import.meta.url)`, which a bundler would take for a file to include.
    return new URL(this.endpoint || import.meta.url.replace(/\/[^/]*$/, "/.."), document.baseURI).href;
  }

  override async focus(): Promise<void> {
    await this.updateComplete;
    this.find(this.screen ? "main" : "pi2-session-screen")?.focus();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#connected = new AbortController();
    const { signal } = this.#connected;
    const polling = setInterval(() => document.hidden || this.#listingsOpen > 0 || this.#refreshList(), LIST_EVERY_MS);
    signal.addEventListener("abort", () => clearInterval(polling));
    const runs = RunWatch.of(this.client);
    // A token that was set before the element was defined arrives with the first update.
    this.updateComplete.then(() => {
      if (signal.aborted) return;
      signal.addEventListener(
        "abort",
        runs.listen(() => runs.runs && this.#alerts.update(runs.runs), false),
      );
    });
    const wake = () => {
      this.#refreshList();
      runs.refresh();
      // A connection that slept may be dead without knowing it.
      if (this.#shown?.conversation.watching) this.#shown.conversation.watch();
      this.requestUpdate();
    };
    let hiddenAt = 0;
    const noticeVisibility = () => {
      if (document.hidden) hiddenAt = Date.now();
      else if (Date.now() - hiddenAt > HIDDEN_MS) wake();
      setTimeout(() => document.hidden && this.#shown?.conversation.pause(), HIDDEN_MS);
      if (!document.hidden) this.requestUpdate();
    };
    document.addEventListener("visibilitychange", noticeVisibility, { signal });
    addEventListener("online", wake, { signal });
    // A window that grows has no drawer, and must not be left with its screen inert.
    addEventListener("resize", () => this.#drawer && !this.find(".close")?.offsetParent && this.#showDrawer(false), {
      signal,
    });
    // Another tab has changed a draft.
    addEventListener("storage", () => this.requestUpdate(), { signal });
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#connected?.abort();
    this.#shown?.conversation.pause();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("session") || changed.has("screen")) this.#drawer = false;
    if (changed.has("screen") && this.screen) this.#alerts.seen();
    const connection = `${this.#server} ${this.token ?? ""}`;
    const reconnects = connection !== this.#connection;
    if (reconnects) {
      [this.#connection, this.#locked] = [connection, false];
      this.#refreshList();
      RunWatch.of(this.client).refresh();
    }
    this.session ||= newSessionId();
    if (reconnects || this.session !== this.#shown?.conversation.id) {
      const isOther = this.session !== this.#shown?.conversation.id;
      this.#shown?.conversation.pause();
      const listener = { changed: () => this.requestUpdate(), listed: () => this.#refreshList() };
      const conversation = new Conversation(this.session, this.client, this.#server, listener);
      this.#shown = { conversation, sender: new Sender(conversation, this.#page) };
      this.#shown.sender.resume();
      if (isOther) this.updateComplete.then(() => this.emit("sessionchange", conversation.id));
    }
    const { conversation } = this.#shown;
    if (this.screen || this.#locked || !this.isConnected) conversation.pause();
    else if (!conversation.watching && !document.hidden) conversation.watch();
  }

  protected override render(): unknown {
    if (this.#locked) return tokenForm(Boolean(this.token), (token) => this.#enterToken(token));
    const { conversation, sender } = this.#shown ?? {};
    const alerts = this.#alerts.runs.length;
    const current = this.screen ? undefined : conversation?.id;
    const sessions = () =>
      sessionList(this.#listing?.sessions ?? [], unsentTexts(this.#server), current, this.#page.openSession);
    const menu = html`<button class="quiet menu" type="button" aria-label="Menu" aria-expanded=${this.#drawer}
      @click=${() => this.#showDrawer(true)}>☰</button>`;
    const screen = this.screen
      ? html`<main class="runs-screen" tabindex="-1" ?inert=${this.#drawer}
          @pointerdown=${this.#alerts.seen} @keydown=${this.#alerts.seen}>
          <header>${menu}<h1>Runs</h1></header>
          ${this.#runs()}
        </main>`
      : html`<pi2-session-screen ?inert=${this.#drawer} .sender=${sender} .page=${this.#page} .menu=${menu}
          .conversation=${conversation} .listing=${this.#listing} .renderers=${this.renderers}></pi2-session-screen>`;
    return html`<div class=${this.#drawer ? "app listing" : "app"}>
      <nav aria-label="Runs and sessions" @keydown=${this.#keyInDrawer}>
        <div class="brand"><span class="logo"></span>pi2
          <button class="quiet close" type="button" aria-label="Close the menu" @click=${() => this.#showDrawer(false)}>×</button>
        </div>
        <button class="quiet runs" type="button" aria-current=${this.screen ? "true" : nothing} @click=${() => this.#page.openRuns()}>
          Runs ${alerts > 0 ? html`<span class="count">${alerts}</span>` : nothing}
        </button>
        <button class="new" type="button" @click=${() => this.#page.openSession()}>New session</button>
        <p class="note error">${this.#problem}</p>
        ${guard([this.#listing, current], sessions)}
      </nav>
      <div class="scrim" @click=${() => this.#showDrawer(false)}></div>
      ${screen}
      <pi2-picker></pi2-picker>
    </div>`;
  }

  #runs(): unknown {
    return html`<pi2-runs .client=${this.client} .run=${this.run ?? undefined}
      @runchange=${({ detail }: CustomEvent<{ run?: string }>) => this.#go({ run: detail.run ?? null })}
      @opensession=${({ detail }: CustomEvent<{ session: string }>) => this.#page.openSession(detail.session)}></pi2-runs>`;
  }

  async #go(place: Pick<ChatElement, "session" | "screen" | "run">): Promise<void> {
    const before = `${this.screen ?? ""} ${this.run ?? ""}`;
    Object.assign(this, place);
    this.#drawer = false;
    this.requestUpdate();
    await this.focus();
    if (before !== `${this.screen ?? ""} ${this.run ?? ""}`) this.emit("screenchange");
  }

  #enterToken(token: string): void {
    [this.token, this.#connection] = [token, ""];
    this.requestUpdate();
    this.emit("tokenchange");
    this.focus();
  }

  async #refreshList(): Promise<void> {
    if (this.#locked) return;
    const mine = ++this.#listings;
    this.#listingsOpen++;
    const outcome = await this.client.sessions().catch((error: Error) => error);
    this.#listingsOpen--;
    if (mine !== this.#listings) return;
    if (isUnauthorised(outcome)) this.#locked = true;
    else if (outcome instanceof Error) this.#problem = this.#shown?.conversation.problem ? "" : messageOf(outcome);
    else [this.#listing, this.#problem] = [outcome, ""];
    this.requestUpdate();
  }

  /** Where the list is a drawer. */
  async #showDrawer(shown: boolean): Promise<void> {
    this.#drawer = shown;
    this.requestUpdate();
    await this.updateComplete;
    this.find(shown ? ".runs" : ".menu")?.focus();
  }

  #keyInDrawer(event: KeyboardEvent): void {
    if (!this.#drawer) return;
    if (event.key === "Escape") this.#showDrawer(false);
    if (event.key !== "Tab") return;
    const stops = [...this.renderRoot.querySelectorAll<HTMLElement>("nav button:not([tabindex='-1'])")];
    // A row that the arrow keys have reached counts as the list, which is the last stop.
    const at = stops.indexOf(event.target as HTMLElement);
    event.preventDefault();
    stops.at(((at < 0 ? stops.length - 1 : at) + (event.shiftKey ? -1 : 1)) % stops.length)?.focus();
  }
}

define("pi2-chat", ChatElement);
