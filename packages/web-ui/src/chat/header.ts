import { footer, MODE_HELP, type SessionListing } from "@pi2/client";
import type { CommandName } from "@pi2/sdk";
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { typedIn } from "../base/helpers.ts";
import type { Conversation } from "./conversation.ts";
import type { Page, Sender } from "./sender.ts";

const ACTIONS: { label: string; detail: string; value: string; sends: CommandName }[] = [
  { label: "Show changes", detail: "All files that this session changed", value: "/diff", sends: "diff" },
  { label: "Undo", detail: "Take back the last turn, with its files", value: "/undo", sends: "undo" },
  { label: "Redo", detail: "Bring back what undo took", value: "/redo", sends: "redo" },
  { label: "Rewind", detail: "Go back to an earlier prompt", value: "/rewind", sends: "rewind" },
  { label: "Fork", detail: "Go on in a copy of this session", value: "/fork", sends: "fork" },
  { label: "Compact", detail: "Summarise the conversation now", value: "/compact", sends: "compact" },
];

/** A session's title, model, cost and mode, and what can be done to it. */
export function header(
  { id, state }: Conversation,
  listing: SessionListing | undefined,
  run: Sender["run"],
  pick: Page["pick"],
): unknown {
  const title = listing?.sessions.find(({ session_id }) => session_id === id)?.title || "New session";
  if (!state || !listing) return html`<div class="heading"><h1>${title}</h1></div>`;
  const { model, reasoning, mode, usage } = state;
  const modes = listing.modes.includes(mode) ? listing.modes : [...listing.modes, mode];
  const [tokens, dollars] = footer(state).split(" · ");
  const cost = html`<span class="cost" title="Tokens in and out, and the cost of this session"><span class="tokens">${tokens} · </span>${dollars}</span>`;
  async function act(): Promise<void> {
    const line = await pick(
      "This session",
      ACTIONS.filter(({ sends }) => !listing?.refused.includes(sends)),
    );
    if (line) await run(line);
  }
  return html`<div class="heading">
      <h1>${title}</h1>
      <div class="hint facts">
        <button class="quiet model" type="button" aria-haspopup="dialog" aria-label="Model: ${model || "default model"}"
          @click=${() => run("/model", true)}>${model || "default model"}</button>
        <button class="quiet" type="button" aria-haspopup="dialog"
          @click=${() => run("/reasoning", true)}>reasoning${reasoning ? `: ${reasoning}` : ""}</button>
        ${usage.input + usage.output > 0 ? cost : nothing}
      </div>
    </div>
    <select aria-label="Permission mode" title="This mode ${MODE_HELP[mode]}"
      @change=${(event: Event) => run(`/mode ${typedIn(event)}`, true)}>
      ${modes.map((one) => html`<option .selected=${live(one === mode)}>${one}</option>`)}
    </select>
    <button class="quiet more" type="button" aria-haspopup="dialog" aria-label="Session actions" @click=${act}>⋯</button>`;
}
