import { HttpClient, messageOf } from "@pi2/client";
import { Composer } from "./composer.ts";
import { Conversation, type ConversationListener, isUnauthorised } from "./conversation.ts";
import { button, fill, h } from "./dom.ts";
import { Header } from "./header.ts";
import { Scroller } from "./scroller.ts";
import { SessionList } from "./session-list.ts";
import { tokenForm } from "./token-form.ts";

/** `<pi2-chat>`: the whole chat. It fires `sessionchange`, and `tokenchange` when the user enters one. */
export class ChatElement extends HTMLElement {
  static readonly observedAttributes = ["session"];
  /** A property and not an attribute, so that it is no part of the document. */
  #token = "";
  readonly #api = new HttpClient({
    url: () => new URL(this.getAttribute("endpoint") || new URL("..", import.meta.url), document.baseURI).href,
    token: () => this.#token,
    onUnauthorised: () => this.#askForToken(),
  });
  /** The visible conversation, and those whose turns are running. */
  readonly #conversations = new Map<string, Conversation>();
  readonly #drafts = new Map<string, string>();
  #current?: Conversation;
  #listings = 0;
  #connected?: AbortController;

  readonly #list = new SessionList((id) => this.#choose(id));
  readonly #scroller = new Scroller();
  readonly #menu = button("quiet menu", "☰", () => this.#showList(true));
  readonly #header = new Header(this.#menu, (mode) => this.#current?.setMode(mode));
  readonly #composer = new Composer({
    send: (text, goalOptions) => {
      this.#current?.send(text, goalOptions);
      this.#scroller.follow();
    },
    stop: () => this.#current?.stop(),
  });
  readonly #new = button("new", "New session", () => this.#choose(newId()));
  readonly #goal = h("div", "");
  readonly #status = h("p", { className: "hint status", role: "status" });
  readonly #problem = h("p", "note error");
  readonly #welcome = h(
    "div",
    "welcome",
    h("span", "logo"),
    h("h2", "", "What shall we work on?"),
    h("p", "hint", "Ask for a change, or set a goal and a command that says when it is done."),
  );
  readonly #app = h("div", "app");
  readonly #tokenScreen = h("div", { className: "locked", hidden: true });

  readonly #listener: ConversationListener = {
    changed: () => this.#draw(),
    saved: () => this.#refreshList(),
    returned: ({ id }, text) => {
      const joined = (draft = "") => [text, draft].filter(Boolean).join("\n");
      if (id === this.#current?.id) this.#composer.draft = joined(this.#composer.draft);
      else this.#drafts.set(id, joined(this.#drafts.get(id)));
    },
    asked: (card) => {
      if (this.matches(":focus-within") && !this.#composer.draft) card.focus({ preventScroll: true });
    },
  };

  constructor() {
    super();
    const brand = h("div", "brand", h("span", "logo"), "pi2");
    const dock = h("div", "dock column", this.#scroller.latest, this.#goal, this.#status, this.#composer.element);
    fill(this.#app, [
      h("nav", { ariaLabel: "Sessions" }, brand, this.#new, this.#problem, this.#list.element),
      h("div", { className: "scrim", onclick: () => this.#showList(false) }),
      h("main", "", this.#header.element, this.#scroller.element, dock),
    ]);
    Object.assign(this.#menu, { ariaLabel: "Sessions", ariaExpanded: "false" });
    this.#app.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && this.#escape());
    this.#scroller.element.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("summary, .earlier")) this.#scroller.stay();
    });
    // The answered card is removed, and the focus would be lost with it.
    this.#scroller.element.addEventListener("answered", () => this.#focusAfterClick());

    const sheets = ["chat.css", "theme.css"].map((name) =>
      h("link", { rel: "stylesheet", href: new URL(name, import.meta.url).href }),
    );
    this.attachShadow({ mode: "open" }).append(...sheets, this.#app, this.#tokenScreen);
    this.#app.style.opacity = "0";
    const settled = (sheet: HTMLLinkElement) =>
      new Promise((done) => Object.assign(sheet, { onload: done, onerror: done }));
    Promise.all(sheets.map(settled)).then(() => this.#app.style.removeProperty("opacity"));

    // A token that was set before this class was defined shadows the accessor.
    this.#token = Object.getOwnPropertyDescriptor(this, "token")?.value ?? "";
    Reflect.deleteProperty(this, "token");
  }

  get token(): string {
    return this.#token;
  }

  set token(token: string) {
    this.#token = token;
    if (this.#connected) this.#start();
  }

  override focus(): void {
    this.#composer.focus();
  }

  connectedCallback(): void {
    this.#connected = new AbortController();
    const { signal } = this.#connected;
    const running = () => [...this.#conversations.values()].some(({ busy }) => busy);
    // To leave the page stops its turns.
    addEventListener("beforeunload", (event) => running() && event.preventDefault(), { signal });
    addEventListener("focus", () => this.#tokenScreen.hidden && this.#refreshList(), { signal });
    this.#start();
  }

  disconnectedCallback(): void {
    this.#connected?.abort();
    this.#connected = undefined;
    for (const conversation of this.#conversations.values()) conversation.close();
  }

  attributeChangedCallback(_name: string, _before: string | null, id: string | null): void {
    if (this.#connected && id !== this.#current?.id) this.#open(id || newId());
  }

  #start(): void {
    this.#tokenScreen.hidden = true;
    this.#app.hidden = false;
    this.#refreshList();
    this.#open(this.getAttribute("session") || newId());
  }

  #choose(id: string): void {
    this.#showList(false);
    this.#open(id);
    this.#focusAfterClick();
  }

  /** On a phone, the keyboard would cover what the user has come to read. */
  #focusAfterClick(): void {
    if (matchMedia("(pointer: coarse)").matches) this.#scroller.element.focus();
    else this.#composer.focus();
  }

  #open(id: string): void {
    if (this.#current) this.#drafts.set(this.#current.id, this.#composer.draft);
    for (const old of this.#conversations.values()) if (!old.busy) this.#conversations.delete(old.id);
    const running = this.#conversations.get(id);
    const conversation = running ?? new Conversation(id, this.#api, this.#listener);
    this.#conversations.set(id, conversation);
    this.#current = conversation;
    this.#composer.draft = this.#drafts.get(id) ?? "";
    fill(this.#scroller.content, [this.#welcome, conversation.element]);
    this.#draw();
    this.#scroller.follow();
    if (!running) conversation.load();
    this.setAttribute("session", id);
    this.dispatchEvent(new CustomEvent("sessionchange", { detail: id }));
  }

  #draw(): void {
    if (!this.#current) return;
    const { id, state, busy, asking, goal, statuses, empty, loaded } = this.#current;
    this.#header.show(this.#list.titleOf(id) || "New session", state);
    this.#list.mark(id, this.#conversations);
    this.#composer.busy = busy;
    this.#welcome.hidden = !(empty && loaded);
    this.#scroller.content.ariaBusy = String(busy && !asking);
    fill(this.#goal, [goal?.element]);
    const doing = asking ? "Waiting for your answer" : [...statuses.values()].join(" · ") || "Working";
    this.#status.textContent = busy ? doing : "";
  }

  async #refreshList(): Promise<void> {
    const mine = ++this.#listings;
    try {
      const { sessions, modes } = await this.#api.sessions();
      if (mine !== this.#listings) return;
      this.#problem.textContent = "";
      this.#list.show(sessions);
      this.#header.modes = modes;
      this.#draw();
    } catch (error) {
      if (!isUnauthorised(error)) this.#problem.textContent = messageOf(error);
    }
  }

  #askForToken(): void {
    if (!this.#tokenScreen.hidden) return;
    const form = tokenForm(this.#token !== "", (token) => {
      this.token = token;
      this.dispatchEvent(new CustomEvent("tokenchange"));
      this.focus();
    });
    fill(this.#tokenScreen, [form]);
    this.#tokenScreen.hidden = false;
    this.#app.hidden = true;
    form.querySelector("input")?.focus();
  }

  /** Where the list is a drawer. */
  #showList(shown: boolean): void {
    this.#app.classList.toggle("listing", shown);
    this.#menu.ariaExpanded = String(shown);
    if (shown) this.#new.focus();
  }

  #escape(): void {
    if (this.#app.classList.contains("listing")) {
      this.#showList(false);
      this.#menu.focus();
    } else if (this.#current?.busy) {
      this.#current.stop();
      this.#composer.focus();
    }
  }
}

/** `randomUUID` is missing where the page comes over plain HTTP from another machine. */
function newId(): string {
  const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
  return `${new Date().toISOString().slice(0, 19).replaceAll(":", "-")}-${random.toString(36)}`;
}

if (!customElements.get("pi2-chat")) customElements.define("pi2-chat", ChatElement);
