import { type Attachment, attachmentsOf, messageOf } from "@pi2/client";
import { html, nothing, type PropertyDeclarations } from "lit";
import { live } from "lit/directives/live.js";
import { isEnter, typedIn, visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import { Completion, type CompletionSources } from "./completion.ts";

/** All that is in the composer. */
export interface Draft {
  text: string;
  attachments: Attachment[];
  /** It is to be sent as a goal, with the two fields below. */
  isGoal: boolean;
  /** The command that passes when the goal is done. */
  until: string;
  keepGreen: boolean;
}

export const EMPTY_DRAFT: Draft = { text: "", attachments: [], isGoal: false, until: "", keepGreen: false };

/** `<pi2-composer>`: where a message or a goal is written. It fires `send` and `draftchange` with a draft, and `stop`. */
export class ComposerElement extends Part {
  static override properties: PropertyDeclarations = {
    draft: { attribute: false },
    completions: { attribute: false },
    busy: { type: Boolean },
    goals: { type: Boolean },
  };
  declare draft?: Draft;
  declare completions?: CompletionSources;
  /** A turn is running, so it offers to steer and to stop. */
  declare busy?: boolean;
  /** It offers to send the text as a goal. */
  declare goals?: boolean;
  #problem = "";
  #reading: Promise<unknown> = Promise.resolve();
  #unread = 0;

  readonly #completion = new Completion(this, (start, text) => {
    const box = this.find<HTMLTextAreaElement>("textarea");
    box?.setRangeText(text, start, box.selectionStart, "end");
    this.#change({ text: box?.value ?? "" });
  });

  override focus(): void {
    if (this.hasUpdated) this.find("textarea")?.focus({ preventScroll: true });
    else this.updateComplete.then(() => this.focus());
  }

  /** Adds files to the draft. If they are too large or unreadable, it says so and leaves the draft as it is. */
  async attach(files: Iterable<File>): Promise<void> {
    const given = [...files];
    this.#unread++;
    // One after another, so that the limit counts them all.
    this.#reading = this.#reading.then(async () => {
      try {
        const read = await attachmentsOf(given, this.#draft.attachments);
        this.#change({ attachments: [...this.#draft.attachments, ...read] });
      } catch (error) {
        this.#complain(messageOf(error));
      }
      this.#unread--;
    });
    await this.#reading;
  }

  get #draft(): Draft {
    return this.draft ?? EMPTY_DRAFT;
  }

  protected override render(): unknown {
    const { text, attachments, isGoal } = this.#draft;
    const [placeholder, action] = isGoal
      ? ["What should be done?", "Start"]
      : this.busy
        ? ["Add to the next step", "Steer"]
        : ["Ask pi2", "Send"];
    const toggleGoal = () => {
      this.#change({ isGoal: !isGoal });
      this.focus();
    };
    const stop = () => {
      this.emit("stop");
      this.focus();
    };
    const chosen = ({ target }: Event) => {
      const input = target as HTMLInputElement;
      this.attach(input.files ?? []);
      input.value = "";
    };
    const goal = html`<button class="quiet toggle" type="button" title="Work on until a command passes"
      aria-pressed=${isGoal} ?disabled=${this.busy && !isGoal} @click=${toggleGoal}>Goal</button>`;
    return html`<form class="composer" @submit=${this.#submit} @dragover=${allowFiles} @drop=${this.#drop}>
      ${this.#completion.render()}
      ${attachments.length > 0 ? html`<ul class="chips" aria-label="Attachments">${attachments.map(this.#chip)}</ul>` : nothing}
      <textarea aria-label="Message" enterkeyhint="send" rows=${Math.min(10, text.split("\n").length)}
        placeholder=${placeholder} .value=${live(text)} aria-autocomplete="list"
        aria-controls=${this.#completion.open ? "suggestions" : nothing}
        aria-activedescendant=${this.#completion.activeId ?? nothing}
        @input=${this.#input} @keydown=${this.#keydown} @paste=${this.#paste}
        @click=${() => this.#completion.close()} @blur=${() => this.#completion.close()}></textarea>
      ${isGoal ? this.#goalFields() : nothing}
      ${this.#problem ? html`<p class="note error" role="alert">${this.#problem}</p>` : nothing}
      <div class="actions">
        <input type="file" multiple hidden @change=${chosen}>
        <button class="quiet" type="button" title="Images, PDFs and text files. You can also paste or drop them"
          @click=${() => this.find("[type=file]")?.click()}>Attach</button>
        ${this.goals || isGoal ? goal : nothing}
        <span class="hint keys">Shift+Enter adds a line${this.completions ? " · / commands · @ files" : ""}</span>
        ${this.busy ? html`<button class="stop" type="button" title="Esc" @click=${stop}>Stop</button>` : nothing}
        <button class="primary" type="submit" ?disabled=${!text.trim() && attachments.length === 0}>${action}</button>
      </div>
    </form>`;
  }

  protected override updated(): void {
    this.find("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  #goalFields(): unknown {
    const { until, keepGreen } = this.#draft;
    return html`<label class="until">
        Until this passes
        <input placeholder="npm test" spellcheck="false" autocapitalize="off" .value=${live(until)}
          @input=${(event: Event) => this.#change({ until: typedIn(event) })}>
      </label>
      <label class="keep-green">
        <input type="checkbox" .checked=${live(keepGreen)} @change=${() => this.#change({ keepGreen: !keepGreen })}>
        Keep green: a refactor or docs, with no new test
      </label>`;
  }

  #chip = (attachment: Attachment): unknown => {
    const remove = () => {
      this.#change({ attachments: this.#draft.attachments.filter((other) => other !== attachment) });
      this.focus();
    };
    const name = visible(attachment.name);
    return html`<li><span class="name">${name}</span>
      <button class="quiet" type="button" aria-label="Remove ${name}" @click=${remove}>×</button></li>`;
  };

  #input(event: Event): void {
    const { value, selectionStart } = event.target as HTMLTextAreaElement;
    this.#change({ text: value });
    this.#completion.update(value.slice(0, selectionStart));
  }

  #keydown(event: KeyboardEvent): void {
    if (this.#completion.handle(event)) {
      event.preventDefault();
      // Or Esc would also stop the turn.
      event.stopPropagation();
    } else if (isEnter(event)) {
      this.#submit(event);
    } else if (/^(Arrow(Left|Right)|Home|End)$/.test(event.key)) {
      this.#completion.close();
    }
  }

  #paste(event: ClipboardEvent): void {
    const { files, types = [] } = event.clipboardData ?? {};
    // An office program copies text together with a picture of it.
    if (!files?.length || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    this.attach(files);
  }

  #drop(event: DragEvent): void {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    this.attach(event.dataTransfer.files);
  }

  async #submit(event: Event): Promise<void> {
    event.preventDefault();
    this.#completion.close();
    if (this.#unread > 0) await this.#reading;
    const draft = this.#draft;
    if (!draft.text.trim() && draft.attachments.length === 0) return this.focus();
    if (draft.isGoal) {
      if (this.busy) return this.#complain("A goal cannot start during a turn. Wait, or stop the turn.");
      if (draft.attachments.length > 0)
        return this.#complain("A goal takes no attachments. Remove them, or send a message.");
      if (!draft.until.trim()) {
        this.#complain("Give the command that passes when the goal is done.");
        return this.find(".until input")?.focus();
      }
    }
    // The check usually suits the next goal too. Keep-green must be chosen each time.
    this.#change({ ...EMPTY_DRAFT, until: draft.until });
    this.emit("send", draft);
    this.focus();
  }

  #change(fields: Partial<Draft>): void {
    this.#problem = "";
    this.draft = { ...this.#draft, ...fields };
    this.emit("draftchange", this.draft);
  }

  #complain(problem: string): void {
    this.#problem = problem;
    this.requestUpdate();
  }
}

/** Without this, the browser would leave the page to show a dropped file. */
export function allowFiles(event: DragEvent): void {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
}

define("pi2-composer", ComposerElement);
