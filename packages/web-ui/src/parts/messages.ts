import { type EventOf, oneLine } from "@pi2/client";
import type { SessionEvent } from "@pi2/sdk";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { scrollable, visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import "./diff.ts";
import "./goal.ts";
import "./markdown/markdown.ts";
import { panel } from "./panel.ts";
import "./tool-call.ts";
import type { ToolRenderers } from "./tool-call.ts";
import { type Item, Transcript } from "./transcript.ts";

/** How many items are drawn at first, and how many more for each request. */
const PAGE = 100;
/** The browser passes over a group that is out of view, so a frame costs the same however much is drawn. */
const GROUP = 25;
const ATTACHED = /\n?<attached path=("(?:[^"\\\n]|\\.)*")[^>\n]*>\n?([\s\S]*?)\n?<\/attached>/g;

/** @internal How a chat takes part in showing earlier messages. */
export interface Earlier {
  /** Set if there are more than the transcript has. */
  label?: string;
  load(): Promise<void>;
  around(work: () => Promise<void>): void;
}

/** `<pi2-messages>`: a conversation, drawn from its events. Of a long one it draws the end, and the rest on request. */
export class MessagesElement extends Part {
  static override properties: PropertyDeclarations = {
    events: { attribute: false },
    renderers: { attribute: false },
    // It changes in place.
    transcript: { attribute: false, hasChanged: () => true },
    asked: { attribute: false },
  };
  /** Replaces all that is shown, as with the events of the command `transcript`. */
  declare events?: readonly SessionEvent[];
  declare renderers?: ToolRenderers;
  /** @internal */
  declare transcript?: Transcript;
  /** @internal The call that this quotes is not drawn a second time. */
  declare asked?: EventOf<"permission_request">;
  /** @internal */
  declare earlier?: Earlier;
  #replayed?: readonly SessionEvent[];
  /** The key of the first item that is drawn, and how many are. */
  #first = "";
  #drawn = 0;
  /** How many items have been added at the front. Groups count from there, so each keeps its place and its height. */
  #added = 0;
  #loading = false;

  /** Adds a live event. */
  show(event: SessionEvent): void {
    this.#current().show(event);
    this.requestUpdate();
  }

  /** How many items come before those that are drawn. */
  get #undrawn(): number {
    const { items } = this.#current();
    const first = items.findIndex(({ key }) => key === this.#first);
    return first >= 0 ? first : Math.max(0, items.length - Math.max(PAGE, this.#drawn));
  }

  #showEarlier = async (): Promise<void> => {
    const drawn = this.#drawn;
    this.#loading = this.#undrawn === 0;
    if (this.#loading) await this.earlier?.load();
    // Until the chat has handed over the longer transcript.
    await new Promise((later) => setTimeout(later));
    [this.#first, this.#drawn, this.#loading] = ["", drawn + PAGE, false];
    this.requestUpdate();
  };

  #current(): Transcript {
    if (this.transcript && this.events === this.#replayed) return this.transcript;
    const transcript = new Transcript();
    for (const event of this.events ?? []) transcript.show(event);
    if (transcript.ended) transcript.settle();
    [this.transcript, this.#replayed, this.#first, this.#drawn] = [transcript, this.events, "", 0];
    return transcript;
  }

  protected override willUpdate(changed: PropertyValues): void {
    const { items } = this.#current();
    // After a long absence, what was the end may be thousands of items back.
    const replaced = changed.has("transcript") && changed.get("transcript") !== this.transcript;
    if (replaced && this.#loading) this.#added += items.length - (changed.get("transcript") as Transcript).items.length;
    if (replaced && (this.#loading || items.length - this.#undrawn > this.#drawn + PAGE)) this.#first = "";
    const from = this.#undrawn;
    [this.#first, this.#drawn] = [items[from]?.key ?? "", items.length - from];
  }

  protected override render(): unknown {
    const [renderers, undrawn] = [this.renderers, this.#undrawn];
    const all = this.#current().items;
    const quoted = this.asked && all.findLast((item) => isQuoted(item, this.asked));
    const label = undrawn > 0 ? "Show earlier messages" : this.earlier?.label;
    const showEarlier = () => (this.earlier ? this.earlier.around(this.#showEarlier) : this.#showEarlier());
    const earlier = html`<button class="quiet earlier" type="button" @click=${showEarlier}>${label}</button>`;
    const startOf = (number: number) => this.#added + number * GROUP;
    const group = (number: number) =>
      html`<div class="items">${repeat(
        all.slice(Math.max(undrawn, startOf(number)), startOf(number + 1)).filter((item) => item !== quoted),
        ({ key }) => key,
        (item) => guard([item, item.version, renderers], () => draw(item, renderers)),
      )}</div>`;
    const numbers: number[] = [];
    for (let number = Math.floor((undrawn - this.#added) / GROUP); startOf(number) < all.length; number++)
      numbers.push(number);
    const drawn = repeat(numbers, (number) => number, group);
    return html`<div class="transcript">${label ? earlier : nothing}${drawn}</div>`;
  }
}

function isQuoted(item: Item, asked?: EventOf<"permission_request">): boolean {
  const command = asked?.input.command;
  if (item.kind !== "call" || item.call.result || asked?.running || typeof command !== "string") return false;
  return item.call.input.command === command && asked?.prompt.includes(command) === true;
}

const literal = (text: string) => html`<p class="literal">${text}</p>`;

function draw(item: Item, renderers?: ToolRenderers): unknown {
  const open = item.live;
  const agentPanel = (label: string, gist: string, agent: Transcript) => {
    const body = () => html`<pi2-messages .transcript=${agent} .renderers=${renderers}></pi2-messages>`;
    return panel({ kind: "aside", label, gist, open, body });
  };
  switch (item.kind) {
    case "user":
      return userMessage(item.text);
    case "goal":
      return html`<div class="user" ${scrollable()}><small>Goal, until ${item.until.join(" and ")}</small>${item.text}</div>`;
    case "aside":
      return panel({ kind: "aside", label: "To the model", gist: oneLine(item.text), body: () => literal(item.text) });
    case "thinking": {
      const { text, growing } = item;
      const gist = growing ? "" : oneLine(text, 200);
      return panel({ kind: "thinking", label: "Thinking", gist, open, growing, body: () => literal(text) });
    }
    case "reply":
      return html`<pi2-markdown .text=${item.text} .streaming=${item.growing}></pi2-markdown>`;
    case "draft": {
      const body = () => html`<pre class="literal">${item.text}</pre>`;
      return panel({ kind: "call", label: item.name, open, growing: true, body });
    }
    case "call": {
      const nested = item.agent && agentPanel("Sub-agent", "", item.agent);
      return html`<pi2-tool-call .call=${item.call} .renderers=${renderers} .open=${open} .nested=${nested}></pi2-tool-call>`;
    }
    case "worker":
      return agentPanel("Worker", item.id, item.agent);
    case "note":
      return html`<p class="note ${item.severity}" role=${item.severity === "error" ? "alert" : nothing}>${item.text}</p>`;
    case "output": {
      const { line, text, diff } = item;
      const output = diff
        ? html`<pi2-diff .patch=${text}></pi2-diff>`
        : html`<pre ${scrollable()}>${visible(text)}</pre>`;
      return html`<div class="output"><small>${line}</small>${output}</div>`;
    }
    case "report":
      return html`<pi2-goal .report=${item.report}></pi2-goal>`;
  }
}

/** What was typed, and below it each attachment as the model got it. */
function userMessage(text: string): unknown {
  const attached = [...text.matchAll(ATTACHED)].map(([, name = "", content = ""]) => {
    const body = () => html`<pre>${visible(content) || "It has no text."}</pre>`;
    // An upload is kept in a folder of the cache.
    const path = name
      .slice(1, -1)
      .replace(/\\(["\\])/g, "$1")
      .replace(/^\/.*\/uploads\/\w+\//, "");
    return panel({
      kind: "aside",
      label: "Attached",
      gist: visible(path),
      body,
    });
  });
  const typed = text.replace(ATTACHED, "") || (attached.length > 0 ? "" : "(image)");
  return html`${typed ? html`<div class="user" ${scrollable()}>${typed}</div>` : nothing}
    ${attached.length > 0 ? html`<div class="attached">${attached}</div>` : nothing}`;
}

define("pi2-messages", MessagesElement);
