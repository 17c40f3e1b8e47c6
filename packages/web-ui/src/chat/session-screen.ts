import { counted, oneLine, type SessionListing } from "@pi2/client";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { define, Part } from "../base/part.ts";
import { idOf, onlyOnce } from "../parts/approval.ts";
import type { CompletionSources } from "../parts/completion.ts";
import { allowFiles, type ComposerElement, type Draft } from "../parts/composer.ts";
import "../parts/goal.ts";
import "../parts/messages.ts";
import type { Earlier } from "../parts/messages.ts";
import type { ToolRenderers } from "../parts/tool-call.ts";
import type { Conversation } from "./conversation.ts";
import { header } from "./header.ts";
import { checklist, pluginPanel } from "./pinned.ts";
import { Scroller } from "./scroller.ts";
import type { Page, Sender } from "./sender.ts";

const WELCOME = html`<div class="welcome">
  <span class="logo"></span>
  <h2>What shall we work on?</h2>
  <p class="hint">Ask for a change, or set a goal and a command that says when it is done.</p>
</div>`;

/** One session of `<pi2-chat>`: its header, its conversation and the composer. */
class SessionScreen extends Part {
  static override properties: PropertyDeclarations = {
    // It changes in place.
    conversation: { attribute: false, hasChanged: () => true },
    listing: { attribute: false },
    renderers: { attribute: false },
  };
  declare conversation: Conversation;
  declare listing?: SessionListing;
  declare renderers?: ToolRenderers;
  declare sender: Sender;
  declare page: Page;
  /** The button that opens the drawer. */
  declare menu: unknown;
  readonly #scroller = new Scroller(() => this.requestUpdate());
  /** The id of the question on show. */
  #asked = "";
  #hadFocus = false;

  readonly #completions: CompletionSources = {
    commands: async () =>
      [...(await this.sender.commands())].flatMap(([name, { help, argument, aliasOf }]) =>
        aliasOf ? [] : { name, help, argument },
      ),
    files: async () => (await this.conversation.client.execute(this.conversation.id, { type: "files" })).files,
  };

  /** On a phone, the keyboard would cover what the user has come to read. */
  override async focus(): Promise<void> {
    await this.updateComplete;
    this.find(matchMedia("(pointer: coarse)").matches ? ".scroller" : "pi2-composer")?.focus();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("conversation") && changed.get("conversation") !== this.conversation) this.#scroller.follow();
    this.#hadFocus ||= this.find("pi2-approval")?.matches(":focus-within") ?? false;
  }

  protected override render(): unknown {
    const { conversation, listing, renderers } = this;
    const { id, transcript, questions, busy, loaded, omitted, hasEarlier, drafts, problem } = conversation;
    const [question] = questions;
    const earlier: Earlier = {
      label: hasEarlier ? `Show ${omitted > 0 ? counted(omitted, "earlier turn") : "earlier messages"}` : undefined,
      load: () => conversation.loadEarlier(),
      around: (work) => this.#scroller.keepPlace(work),
    };
    const messages = html`<pi2-messages .transcript=${transcript} .renderers=${renderers} .earlier=${earlier}
      .asked=${question?.type === "permission_request" ? question : undefined}></pi2-messages>`;
    const card = html`<pi2-approval @focusin=${this.#noteFocus} .question=${question && conversation.activity.run ? onlyOnce(question) : question}
      .waiting=${questions.length - 1} .respond=${conversation.respond}></pi2-approval>`;
    const run = (line: string, quiet?: boolean) => {
      if (!quiet) this.#scroller.follow();
      return this.sender.run(line, quiet);
    };
    const isEmpty = loaded && !busy && transcript.items.every(({ kind }) => kind === "note");
    const { goal } = transcript;
    return html`<main @dragover=${allowFiles} @drop=${this.#drop} @keydown=${this.#keydown}>
      <header>${this.menu}${header(conversation, listing, run, this.page.pick)}</header>
      <div class="scroller" tabindex="0" ${ref(this.#scroller.attach)} @click=${this.#clicked}>
        <div class="column" role="log" aria-label="Conversation" aria-busy=${!loaded || (!question && (busy || drafts.sent.length > 0))}>
          ${isEmpty ? WELCOME : nothing}${loaded ? keyed(id, messages) : nothing}${this.#review()}${this.#queued()}${question ? card : nothing}
        </div>
      </div>
      <div class="dock column">
        <button class="latest" type="button" ?hidden=${this.#scroller.following} @click=${this.#scroller.follow}>↓ Latest</button>
        ${goal && busy ? html`<pi2-goal .goal=${goal.text} .status=${goal.status}></pi2-goal>` : nothing}
        ${checklist(transcript.checklist, busy && !question)}
        ${[...conversation.panels.values()].map(pluginPanel)}
        <p class="hint status ${problem ? "offline" : ""}" role="status">${this.#status()}</p>
        <pi2-composer .draft=${drafts.draft} .busy=${busy} .goals=${listing?.refused.includes("goal") === false}
          .completions=${this.#completions} @draftchange=${this.#typed} @send=${this.#send}
          @stop=${() => conversation.withdraw("abort")}></pi2-composer>
      </div>
    </main>`;
  }

  protected override updated(): void {
    const { id, questions, drafts } = this.conversation;
    const asked = questions[0] ? `${id} ${idOf(questions[0])}` : "";
    if (asked === this.#asked) return;
    // The answered card is gone, and the focus with it.
    const isOurs = this.#hadFocus || this.matches(":focus-within");
    if (asked && isOurs && (this.#hadFocus || !drafts.draft.text)) this.find("pi2-approval")?.focus();
    else if (this.#hadFocus) this.focus();
    [this.#asked, this.#hadFocus] = [asked, false];
  }

  /** A card that has been answered is disabled, and may lose the focus before the next update could see it. */
  #noteFocus(): void {
    this.#hadFocus = true;
  }

  #status(): string {
    const { problem, questions, busy, statuses, jobs, drafts } = this.conversation;
    if (problem) return problem;
    if (this.conversation.activity.refusal) return this.conversation.activity.refusal;
    if (questions.length > 0) return "Waiting for your answer";
    const doing = [...statuses.values()].join(" · ") || (busy ? "Working" : drafts.sent.length > 0 && "Sending");
    return [doing, jobs.size > 0 && `${counted(jobs.size, "job")} running (/jobs)`].filter(Boolean).join(" · ");
  }

  /** Leads from the report of a goal to where it can be accepted, merged or discarded. */
  #review(): unknown {
    const last = this.conversation.items.findLast(({ kind }) => kind !== "output" && kind !== "note");
    if (last?.kind !== "report" || last.report.changed.length === 0) return nothing;
    const open = () => this.page.openRuns(last.report.id);
    return html`<div><button type="button" @click=${open}>Review this run</button></div>`;
  }

  #queued(): unknown {
    const { conversation } = this;
    const { busy, queued } = conversation.activity;
    if (!busy || queued.length === 0) return nothing;
    return html`<div class="queued" role="group" aria-label="Queued">
      ${queued.map((text) => html`<div class="literal">${oneLine(text, 300) || "(attachment)"}</div>`)}
      <p class="hint">Queued for the next step
        <button class="quiet" type="button" @click=${() => conversation.withdraw("take_back").then(() => this.focus())}>Take back</button>
      </p>
    </div>`;
  }

  #typed({ detail }: CustomEvent<Draft>): void {
    this.conversation.drafts.draft = detail;
    this.requestUpdate();
  }

  #send({ detail }: CustomEvent<Draft>): void {
    this.sender.send(detail);
    this.#scroller.follow();
  }

  #drop(event: DragEvent): void {
    if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    this.find<ComposerElement>("pi2-composer")?.attach(event.dataTransfer.files);
  }

  /** The second click of a double click on an answer lands on whatever has moved there. */
  #clicked({ target, detail }: MouseEvent): void {
    if (detail < 2 && target instanceof Element && target.closest("summary")) this.#scroller.stay();
  }

  #keydown({ key, isComposing }: KeyboardEvent): void {
    if (key !== "Escape" || isComposing || !this.conversation.busy) return;
    this.conversation.withdraw("abort");
    this.focus();
  }
}

define("pi2-session-screen", SessionScreen);
