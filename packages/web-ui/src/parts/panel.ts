import { html, nothing, type PropertyDeclarations } from "lit";
import { scrollable } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";

interface Content {
  kind: "thinking" | "call" | "result" | "result failed" | "result denied" | "aside";
  label: string;
  gist?: string;
  /** Whether it is open, until the user says otherwise. */
  open?: boolean;
  /** Its text is growing, and its end is kept in view. */
  growing?: boolean;
  /** Called only while it is open. */
  body(): unknown;
}

/** A box that folds to one line. */
export const panel = (content: Content): unknown => html`<pi2-panel .content=${content}></pi2-panel>`;

class PanelElement extends Part {
  static override properties: PropertyDeclarations = { content: { attribute: false } };
  declare content: Content;
  #chosen?: boolean;
  #scrolling = false;

  protected override render(): unknown {
    const { kind, label, gist = "", body } = this.content;
    const open = this.#chosen ?? this.content.open ?? false;
    const toggle = (event: Event) => {
      event.preventDefault();
      this.#chosen = !open;
      this.requestUpdate();
    };
    return html`<details class="panel ${kind}" ?open=${open}>
      <summary @click=${toggle}><span class="label">${label}</span><span class="gist">${gist}</span></summary>
      ${open ? html`<div class="body" ${scrollable()}>${body()}</div>` : nothing}
    </details>`;
  }

  protected override updated(): void {
    if (!this.content.growing || this.#scrolling) return;
    this.#scrolling = true;
    requestAnimationFrame(() => {
      this.#scrolling = false;
      const body = this.find(".body");
      if (body && !body.matches(":hover")) body.scrollTop = body.scrollHeight;
    });
  }
}

define("pi2-panel", PanelElement);
