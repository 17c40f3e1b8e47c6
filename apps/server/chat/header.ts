import { footer, routeText } from "@pi2/client";
import type { Mode, StateEvent } from "@pi2/sdk";
import { fill, h } from "./dom.ts";

/** A session's title, model, cost and mode. */
export class Header {
  readonly element: HTMLElement;
  readonly #title = h("h1", "");
  readonly #model = h("span", "model");
  readonly #cost = h("span", { className: "cost", title: "Tokens in and out, and the cost of this session" });
  readonly #mode = h("select", { ariaLabel: "Permission mode", title: "What may be done without asking" });

  constructor(menu: HTMLElement, setMode: (mode: Mode) => void) {
    const facts = h("div", "hint facts", this.#model, this.#cost);
    this.element = h("header", "", menu, h("div", "heading", this.#title, facts), this.#mode);
    this.#mode.addEventListener("change", () => setMode(this.#mode.value as Mode));
  }

  set modes(modes: Mode[]) {
    if (modes.length === this.#mode.length) return;
    fill(
      this.#mode,
      modes.map((mode) => h("option", "", mode)),
    );
  }

  show(title: string, state?: StateEvent): void {
    this.#title.textContent = title;
    this.#model.textContent = state ? routeText({ ...state, model: state.model || state.provider }) : "";
    this.#cost.textContent = state && state.usage.input + state.usage.output > 0 ? footer(state) : "";
    this.#mode.value = state?.mode ?? "";
    this.#mode.hidden = !state;
  }
}
