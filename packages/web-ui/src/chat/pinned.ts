// What stays on show above the composer.
import type { EventOf } from "@pi2/client";
import { html, nothing } from "lit";
import { visible } from "../base/helpers.ts";
import { panel } from "../parts/panel.ts";

const MARKS = {
  pending: ["○", "To do"],
  in_progress: ["●", "In progress"],
  completed: ["✓", "Done"],
};

const hasRoom = () => matchMedia("(width >= 760px)").matches;

/** The model's plan. It is open while the model works, except on a phone, and goes away once all of it is done. */
export function checklist(steps: EventOf<"checklist">["steps"], busy: boolean): unknown {
  const left = steps.filter(({ status }) => status !== "completed");
  if (steps.length === 0 || (left.length === 0 && !busy)) return nothing;
  const rows = steps.map(({ step, status }) => {
    const [mark, label] = MARKS[status] ?? MARKS.pending;
    return html`<li class=${status}><span class="mark" role="img" aria-label=${label}>${mark}</span>${step}</li>`;
  });
  return html`<section class="pinned checklist" aria-label="Plan">
    ${panel({
      kind: "aside",
      label: `Plan ${steps.length - left.length}/${steps.length}`,
      gist: (left.find(({ status }) => status === "in_progress") ?? left[0])?.step,
      open: busy && hasRoom(),
      body: () => html`<ol>${rows}</ol>`,
    })}
  </section>`;
}

export function pluginPanel({ title = "Plugin", body: text = "", language }: EventOf<"panel">): unknown {
  const body = () => {
    if (language === "markdown") return html`<pi2-markdown .text=${text}></pi2-markdown>`;
    return language === "diff" ? html`<pi2-diff .patch=${text}></pi2-diff>` : html`<pre>${visible(text)}</pre>`;
  };
  return html`<section class="pinned" aria-label=${title}>
    ${panel({ kind: "aside", label: title, open: text !== "" && hasRoom(), body })}
  </section>`;
}
