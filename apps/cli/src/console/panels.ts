import type { EventOf } from "@pi2/client";
import type { ChecklistStep, SessionEvent } from "@pi2/sdk";
import { type Block, block, clip, type Highlighter, hangingIndent, type Row, type Span, THEME } from "@pi2/tui";
import { moreRow, type ViewState } from "./blocks.ts";
import { viewRows } from "./views.ts";

const STEP_LOOKS = {
  completed: [["✓ ", THEME.good], THEME.quiet],
  in_progress: [["▸ ", THEME.accent], THEME.strong],
  pending: [["○ ", THEME.quiet], undefined],
} as const;
const MAX_FOLDED_ROWS = 10;
const EDGE: Span = ["▎ ", THEME.accent];

/** What stays on show above the input box: the model's checklist, and the panels of plugins. */
export class Panels {
  readonly #viewState: ViewState;
  readonly #highlighter: Highlighter;
  readonly #plugins = new Map<string, Block>();
  #steps: ChecklistStep[] = [];
  #folded = false;
  #shown?: { key: string; rows: Row[] };

  constructor(viewState: ViewState, highlighter: Highlighter) {
    this.#viewState = viewState;
    this.#highlighter = highlighter;
  }

  hear(event: SessionEvent): void {
    if (event.type === "panel") this.#setPanel(event);
    else if (event.type === "checklist") [this.#steps, this.#folded] = [event.steps, false];
    // The model may have moved on.
    else if (event.type === "turn_start") this.foldChecklist();
    else if (event.type !== "turn_complete") return;
    else if (this.#steps.every(({ status }) => status === "completed")) this.#steps = [];
    this.#shown = undefined;
  }

  /** Until the model next changes it. */
  foldChecklist(): void {
    [this.#folded, this.#shown] = [true, undefined];
  }

  forgetChecklist(): void {
    this.hear({ type: "checklist", steps: [] });
  }

  /** Together they take a third of the screen at most, and a row each while `crowded`. */
  rows(width: number, height: number, crowded: boolean): Row[] {
    const count = this.#plugins.size + Math.min(1, this.#steps.length);
    if (count === 0) return [];
    const { expanded } = this.#viewState;
    const share = expanded ? height / 2 - 4 : Math.min(MAX_FOLDED_ROWS, height / 3 - 1);
    const room = crowded ? 1 : Math.max(1, Math.floor(share / count));
    const key = `${width} ${room} ${expanded} ${this.#highlighter.version}`;
    if (this.#shown?.key !== key) {
      const panels = [...this.#plugins.values()].map((panel) => this.#fitted(panel.rows(width - 2), room));
      const rows = [...this.#checklist(this.#folded && !expanded ? 1 : room), ...panels.flat()];
      this.#shown = { key, rows: hangingIndent(rows, [EDGE], [EDGE]).map((row) => clip(row, width)) };
    }
    return this.#shown.rows;
  }

  #setPanel({ key, ...view }: EventOf<"panel">): void {
    const { title, body } = view;
    if (!title && !body) return void this.#plugins.delete(key);
    const layOut = (width: number): Row[] => [
      ...(title ? [[[title, THEME.strong]] as Row] : []),
      ...(body ? viewRows(view, this.#highlighter, width) : []),
    ];
    this.#plugins.set(
      key,
      block(layOut, () => this.#highlighter.version),
    );
  }

  #fitted(rows: readonly Row[], room: number): readonly Row[] {
    if (rows.length <= room || room === 1) return rows.slice(0, room);
    return [...rows.slice(0, room - 1), moreRow(rows.length - room + 1)];
  }

  /** If they do not all fit, the steps around the one in hand. */
  #checklist(room: number): Row[] {
    const steps = this.#steps;
    if (steps.length === 0) return [];
    const done = steps.filter(({ status }) => status === "completed").length;
    const active = steps.findIndex(({ status }) => status === "in_progress");
    const current = active >= 0 ? active : steps.findIndex(({ status }) => status === "pending");
    const title: Row = [
      ["Checklist", THEME.strong],
      [` ${done} of ${steps.length} done`, THEME.quiet],
    ];
    if (room === 1) return [[...title, [current < 0 ? "" : ` · ${steps[current]?.step}`]]];
    const top = Math.max(0, Math.min(current - Math.floor((room - 1) / 3), steps.length - (room - 1)));
    const shown = steps.slice(top, top + room - 1);
    const hidden = steps.length - shown.length;
    return [
      [...title, [hidden > 0 ? ` · ${hidden} more (Ctrl-O)` : "", THEME.quiet]],
      ...shown.map(({ step, status }): Row => [STEP_LOOKS[status][0], [step, STEP_LOOKS[status][1]]]),
    ];
  }
}
