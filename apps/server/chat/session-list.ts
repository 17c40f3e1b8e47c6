import { dollars, type SessionListing } from "@pi2/client";
import type { Conversation } from "./conversation.ts";
import { fill, h } from "./dom.ts";

const AGES = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** The project's sessions, newest first. It is one stop for Tab; the arrow keys move within it. */
export class SessionList {
  readonly element = h("div", "sessions");
  #sessions: SessionListing["sessions"] = [];
  /** A row stays the same element, so that a refresh takes neither the focus nor a click from it. */
  #rows = new Map<string, HTMLButtonElement>();
  readonly #open: (id: string) => void;

  constructor(open: (id: string) => void) {
    this.#open = open;
    this.element.addEventListener("keydown", (event) => {
      const row = event.target as HTMLElement;
      const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
      if (!(next instanceof HTMLElement)) return;
      event.preventDefault();
      next.focus();
    });
  }

  titleOf(id: string): string | undefined {
    return this.#sessions.find(({ session_id }) => session_id === id)?.title;
  }

  show(sessions: SessionListing["sessions"]): void {
    const focused = this.element.querySelector<HTMLElement>(":focus");
    const rows = sessions.map(({ session_id: id, title, time, cost_usd }) => {
      const row = this.#rows.get(id) ?? h("button", { type: "button", onclick: () => this.#open(id) });
      const facts = [age(time), cost_usd !== null && dollars(cost_usd)].filter(Boolean).join(" · ");
      fill(row, [h("span", "title", title || id), h("span", "hint", facts)]);
      return [id, Object.assign(row, { title })] as const;
    });
    this.#sessions = sessions;
    this.#rows = new Map(rows);
    fill(this.element, rows.length > 0 ? [...this.#rows.values()] : [h("p", "hint", "No sessions yet.")]);
    focused?.focus();
  }

  mark(current: string, known: ReadonlyMap<string, Conversation>): void {
    const tabStop = this.#rows.has(current) ? current : this.#sessions[0]?.session_id;
    for (const { session_id: id, busy } of this.#sessions) {
      const ours = known.get(id);
      Object.assign(this.#rows.get(id) ?? {}, {
        className: ours?.asking ? "asking" : (ours?.busy ?? busy) ? "busy" : "",
        ariaCurrent: id === current ? "true" : null,
        tabIndex: id === tabStop ? 0 : -1,
      });
    }
  }
}

function age(time: string): string {
  const ms = Date.now() - Date.parse(time);
  const [unit, length] = AGES.find(([, least]) => ms >= least) ?? [];
  if (!unit || !length) return "just now";
  return new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-Math.floor(ms / length), unit);
}
