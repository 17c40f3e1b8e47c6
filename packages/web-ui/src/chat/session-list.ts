import { dollars, oneLine, type SessionListing } from "@pi2/client";
import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";

const AGES = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** The project's sessions, newest first, after those that are only a draft so far. It is one stop for Tab. */
export function sessionList(
  sessions: SessionListing["sessions"],
  unsent: ReadonlyMap<string, string>,
  current: string | undefined,
  open: (id: string) => void,
): unknown {
  const drafts = [...unsent].filter(([id]) => !sessions.some(({ session_id }) => session_id === id));
  const rows = [
    ...drafts.map(([id, text]) => ({ id, title: oneLine(text, 80), facts: "Draft", state: "" })),
    ...sessions.map(({ session_id: id, title, time, cost_usd, busy, waiting }) => ({
      id,
      title: title || id,
      facts: [
        waiting ? "Waits for you" : age(time),
        cost_usd !== null && dollars(cost_usd),
        unsent.has(id) && !busy && "draft",
      ]
        .filter(Boolean)
        .join(" · "),
      state: waiting ? "asking" : busy ? "busy" : "",
    })),
  ];
  const tabStop = rows.find(({ id }) => id === current) ?? rows[0];
  const drawn = repeat(
    rows,
    ({ id }) => id,
    (row) =>
      html`<button type="button" class=${row.state} title=${row.title} tabindex=${row === tabStop ? 0 : -1}
        aria-current=${row.id === current ? "true" : nothing} @click=${() => open(row.id)}>
        <span class="title">${row.title}</span><span class="hint">${row.facts}</span>
      </button>`,
  );
  return html`<div class="sessions" @keydown=${moveFocus}>
    ${rows.length > 0 ? drawn : html`<p class="hint">No sessions yet.</p>`}
  </div>`;
}

function moveFocus(event: KeyboardEvent): void {
  const row = event.target as HTMLElement;
  const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

function age(time: string): string {
  const ms = Date.now() - Date.parse(time);
  const [unit, length] = AGES.find(([, least]) => ms >= least) ?? [];
  if (!unit || !length) return "just now";
  return new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-Math.floor(ms / length), unit);
}
