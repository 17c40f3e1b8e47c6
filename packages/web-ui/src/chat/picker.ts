import type { PickerOption } from "@pi2/client";
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { isEnter, typedIn, visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";

/** With fewer options than this, a phone's keyboard would only be in the way. */
const FILTERED_FROM = 10;

/** A dialog that lists options. */
export class PickerElement extends Part {
  #asked?: { title: string; options: PickerOption<unknown>[]; resolve(value: unknown): void };
  #filter = "";
  #chosen = 0;

  /** Resolves to nothing if the user declines. */
  pick = <Value>(title: string, options: PickerOption<Value>[]): Promise<Value | undefined> =>
    new Promise((resolve) => {
      this.#asked?.resolve(undefined);
      this.#asked = { title, options, resolve: resolve as (value: unknown) => void };
      this.#filter = "";
      this.#choose(
        Math.max(
          0,
          options.findIndex(({ current }) => current),
        ),
      );
    });

  get #matching(): PickerOption<unknown>[] {
    const words = this.#filter.toLowerCase().split(/\s+/);
    return this.#asked?.options.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word))) ?? [];
  }

  protected override render(): unknown {
    if (!this.#asked) return nothing;
    const { title, options } = this.#asked;
    const matching = this.#matching;
    const active = matching.length > 0 ? `option-${this.#chosen}` : nothing;
    const filter = (event: Event) => {
      this.#filter = typedIn(event);
      this.#choose(0);
    };
    const option = ({ label, detail, value, current }: PickerOption<unknown>, index: number) =>
      html`<li id="option-${index}" role="option" aria-selected=${index === this.#chosen}
        aria-current=${current ? "true" : nothing} @click=${() => this.#end(value)}>
        <span class="name">${visible(label)}</span> <span class="hint">${detail}</span>
      </li>`;
    const field = html`<input role="combobox" aria-label="Filter" placeholder="Filter" aria-expanded="true" aria-controls="options"
      aria-activedescendant=${active} .value=${live(this.#filter)} @input=${filter}>`;
    const outside = ({ target, currentTarget }: Event) => target === currentTarget && this.#end();
    return html`<dialog class="picker" aria-label=${title} @cancel=${() => this.#end()} @click=${outside} @keydown=${this.#keydown}>
      <div>
        <h2>${title}</h2>
        ${options.length >= FILTERED_FROM ? field : nothing}
        <ul id="options" class="options" role="listbox" aria-label=${title} tabindex="0" aria-activedescendant=${active}>
          ${matching.map(option)}
        </ul>
        ${matching.length === 0 ? html`<p class="hint">Nothing matches.</p>` : nothing}
        <button class="quiet" type="button" @click=${() => this.#end()}>Cancel</button>
      </div>
    </dialog>`;
  }

  protected override updated(): void {
    const dialog = this.find<HTMLDialogElement>("dialog");
    if (dialog && !dialog.open) dialog.showModal();
    this.find("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  #keydown(event: KeyboardEvent): void {
    // Or Esc would also stop the turn.
    event.stopPropagation();
    const matching = this.#matching;
    const step = { ArrowDown: 1, ArrowUp: matching.length - 1 }[event.key];
    if (matching.length === 0 || event.target instanceof HTMLButtonElement) return;
    if (step !== undefined) this.#choose((this.#chosen + step) % matching.length);
    else if (isEnter(event)) this.#end(matching[this.#chosen]?.value);
    else return;
    event.preventDefault();
  }

  #choose(index: number): void {
    this.#chosen = index;
    this.requestUpdate();
  }

  #end(value?: unknown): void {
    // Closing gives the focus back to where it was.
    this.find<HTMLDialogElement>("dialog")?.close();
    this.#asked?.resolve(value);
    this.#asked = undefined;
    this.requestUpdate();
  }
}

define("pi2-picker", PickerElement);
