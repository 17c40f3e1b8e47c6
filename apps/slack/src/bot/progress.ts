// The text of the status message, from a session's events.
import { callTitle, counted, duration, goalProgress, oneLine, remarkOn } from "@pi2/client";
import type { SessionEvent } from "@pi2/sdk";
import { codeBlock, codeSpan } from "./markdown.ts";

const RECENT_LINES = 5;
const MAX_STEPS = 8;
const MAX_ROUNDS = 6;
const MARKS = { completed: "✓", in_progress: "▸", pending: "○" };

export class Progress {
  /** Whether a call may have changed a file. */
  mayHaveWritten = false;
  readonly #heading: string;
  readonly #cwd?: string;
  readonly #startedAt = Date.now();
  readonly #recent: string[] = [];
  readonly #rounds: string[] = [];
  #checklist: string[] = [];
  #goal: string[] = [];
  #calls = 0;

  constructor(heading: string, cwd?: string) {
    this.#heading = heading;
    this.#cwd = cwd;
  }

  /** Returns whether the text may have changed. */
  hear(event: SessionEvent): boolean {
    if (event.type === "tool_start") {
      const { action, subject, looks } = callTitle(event, this.#cwd);
      this.#calls++;
      this.mayHaveWritten ||= !looks;
      this.#recent.push(codeSpan(`${action} ${subject}`));
    } else if (event.type === "checklist") {
      const first = event.steps.findIndex(({ status }) => status !== "completed");
      const near = event.steps.slice(Math.max(0, first - 2)).slice(0, MAX_STEPS);
      this.#checklist = near.map(({ step, status }) => `${MARKS[status]} ${oneLine(step, 80)}`);
    } else if (event.type === "goal_status") {
      this.#goal = goalProgress(event);
      if (event.text) this.#rounds.push(oneLine(event.text, 160));
    } else {
      const [remark, severity] = remarkOn(event) ?? [];
      if (!remark || (severity === "info" && event.type === "notice")) return false;
      this.#recent.push(codeSpan(remark, 160));
    }
    this.#recent.splice(0, this.#recent.length - RECENT_LINES);
    return true;
  }

  get text(): string {
    return [this.#heading, this.#standing(), ...this.#recent].filter(Boolean).join("\n");
  }

  /** What stays once the work has ended. Nothing if the model has only answered. */
  summary(note?: string): string | undefined {
    if (this.#calls + this.#goal.length === 0) return undefined;
    const figures = `${counted(this.#calls, "tool call")} in ${duration(Date.now() - this.#startedAt)}.`;
    return [this.#goal.length > 0 && this.#heading, this.#standing(), figures, note].filter(Boolean).join("\n");
  }

  #standing(): string {
    const lines = [...this.#rounds.slice(-MAX_ROUNDS), ...this.#goal, ...this.#checklist];
    return lines.length > 0 ? codeBlock(lines.join("\n")) : "";
  }
}
