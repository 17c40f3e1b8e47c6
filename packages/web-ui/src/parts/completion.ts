import { html, nothing, type ReactiveControllerHost } from "lit";
import { visible } from "../base/helpers.ts";
import {
  type CommandHint,
  commandsLike,
  completing,
  filesLike,
  type Suggestion,
  type Suggestions,
} from "./suggestions.ts";

/** Where a composer's suggestions come from. Each is asked when a `/` or an `@` is typed. */
export interface CompletionSources {
  commands?(): Promise<readonly CommandHint[]> | readonly CommandHint[];
  files?(): Promise<readonly string[]> | readonly string[];
}

interface Host extends ReactiveControllerHost {
  completions?: CompletionSources;
}

/** The list above a composer's box. */
export class Completion {
  readonly #host: Host;
  readonly #replace: (start: number, text: string) => void;
  #at?: Suggestions;
  #suggest?: Promise<(typed: string) => Suggestion[]>;
  #options: Suggestion[] = [];
  /** Unset until an arrow key has been pressed. */
  #chosen?: number;

  constructor(host: Host, replace: (start: number, text: string) => void) {
    this.#host = host;
    this.#replace = replace;
  }

  get open(): boolean {
    return this.#options.length > 0;
  }

  get activeId(): string | undefined {
    return this.open ? `suggestion-${this.#chosen ?? 0}` : undefined;
  }

  /** Call it with the text before the caret, whenever that changes. */
  async update(before: string): Promise<void> {
    const at = completing(before);
    if (!at) return this.close();
    if (at.kind !== this.#at?.kind || at.start !== this.#at.start) this.#suggest = this.#load(at.kind);
    this.#at = at;
    // Without suggestions, typing still works.
    const suggest = await this.#suggest?.catch(() => undefined);
    if (this.#at === at) this.#show(suggest?.(at.typed) ?? []);
  }

  close(): void {
    this.#at = undefined;
    this.#show([]);
  }

  /** Returns true if it took the key. */
  handle({ key, shiftKey, isComposing }: KeyboardEvent): boolean {
    const [at, count, chosen] = [this.#at, this.#options.length, this.#chosen ?? 0];
    if (!at || count === 0 || shiftKey || isComposing) return false;
    const isWhole = this.#options.some(({ text }) => text.slice(1, -1).replaceAll('"', "") === at.typed);
    // Enter sends a command as it was typed: a guess at `/un` must not undo anything.
    const accepts = this.#chosen !== undefined || (at.kind === "file" && at.typed !== "" && !isWhole);
    if (key === "ArrowDown" || key === "ArrowUp")
      this.#show(this.#options, (chosen + (key === "ArrowUp" ? count - 1 : 1)) % count);
    else if (key === "Tab" || (key === "Enter" && accepts)) this.#accept(chosen);
    else if (key === "Escape") this.close();
    else return false;
    return true;
  }

  render(): unknown {
    if (!this.open) return nothing;
    const option = ({ label, detail }: Suggestion, index: number) =>
      html`<li id="suggestion-${index}" role="option" aria-selected=${index === (this.#chosen ?? 0)} @click=${() => this.#accept(index)}>
        <span class="name">${visible(label)}</span> <span class="hint">${detail}</span>
      </li>`;
    // The box keeps the focus.
    const keepFocus = (event: Event) => event.preventDefault();
    return html`<ul id="suggestions" class="options" role="listbox" aria-label="Suggestions" tabindex="0" @mousedown=${keepFocus}>
      ${this.#options.map(option)}
    </ul>`;
  }

  async #load(kind: Suggestions["kind"]): Promise<(typed: string) => Suggestion[]> {
    if (kind === "command") {
      const commands = (await this.#host.completions?.commands?.()) ?? [];
      return (typed) => commandsLike(typed, commands);
    }
    const files = (await this.#host.completions?.files?.()) ?? [];
    return (typed) => filesLike(typed, files);
  }

  #accept(index: number): void {
    const [at, option] = [this.#at, this.#options[index]];
    this.close();
    if (at && option) this.#replace(at.start, option.text);
  }

  #show(options: Suggestion[], chosen?: number): void {
    [this.#options, this.#chosen] = [options, chosen];
    this.#host.requestUpdate();
  }
}
