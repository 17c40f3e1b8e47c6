import { LitElement } from "lit";
import { addStyles } from "./styles.ts";

/**
 * The base of every element here. Alone in a page, it has a shadow root with the styles. Inside another of them it
 * draws into that one's root, so one style sheet and one theme reach all that a chat shows.
 */
export class Part extends LitElement {
  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    const around = this.getRootNode();
    if (around instanceof ShadowRoot && around.host instanceof Part) return this;
    const root = this.attachShadow({ mode: "open" });
    addStyles(root);
    return root;
  }

  protected emit(type: string, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  protected find<Found extends HTMLElement = HTMLElement>(selector: string): Found | null {
    return this.renderRoot?.querySelector<Found>(selector) ?? null;
  }
}

/** A page may load the components twice, as from two servers. */
export function define(name: `pi2-${string}`, element: CustomElementConstructor): void {
  if (!customElements.get(name)) customElements.define(name, element);
}
