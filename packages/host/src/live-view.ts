import type { SessionEvent } from "@pi2/sdk";

/** Of a running command's output. */
const KEPT_CHARS = 16_000;

/** What a client that joins late cannot read from the log: the running step, and the state that events keep up to date. */
export class LiveView {
  readonly #tip: () => string | null | undefined;
  /** The log's last entry at a moment when it held just what the events had told. */
  #until?: string | null;
  #since: SessionEvent[] = [];
  /** The latest of each kind, which replaces those before it. */
  readonly #standing = new Map<string, SessionEvent>();

  constructor(tip: () => string | null | undefined) {
    this.#tip = tip;
  }

  /** Call it only when every entry of the log has had its event, and the reverse. */
  mark(): void {
    this.#until = this.#tip();
    this.#since = [];
  }

  /** For when no turn and no goal is running. */
  reset(): void {
    this.mark();
    this.#endGoal();
    this.#standing.delete("checklist");
  }

  now(): { until?: string | null; events: SessionEvent[] } {
    return { until: this.#until, events: [...this.#standing.values(), ...this.#since] };
  }

  hear(event: SessionEvent): void {
    // A parallel goal's workers can go on for hours between two marks.
    if (event.agent_id) return;
    switch (event.type) {
      case "turn_start":
      case "step_start":
        this.mark();
        break;
      case "goal_start":
        return void this.#standing.set(event.type, event);
      case "goal_status":
        return void this.#standing.set(event.type, { ...event, text: "" });
      case "goal_end":
        this.#endGoal();
        break;
      case "checklist":
        // The log has it too, but perhaps before the part that a client asks for.
        return void this.#standing.set(event.type, event);
      case "status":
      case "panel":
        return void this.#standing.set(`${event.type} ${event.key}`, event);
      case "delta":
      case "tool_update":
        if (this.#join(event)) return;
        break;
      case "progress":
      case "permission_request":
      case "permission_withdrawn":
      case "question":
      case "question_withdrawn":
        return;
    }
    this.#since.push(event);
  }

  #endGoal(): void {
    this.#standing.delete("goal_start");
    this.#standing.delete("goal_status");
  }

  /** Adds its text to that of the event which it continues. */
  #join(event: Extract<SessionEvent, { type: "delta" | "tool_update" }>): boolean {
    const idOf = (one: SessionEvent) => ("id" in one ? one.id : "kind" in one && one.kind);
    const continues = (one?: SessionEvent) => one?.type === event.type && idOf(one) === idOf(event);
    // Calls that run side by side print in any order, whereas the parts of a reply keep theirs.
    const index = event.type === "delta" ? this.#since.length - 1 : this.#since.findLastIndex(continues);
    const earlier = this.#since[index];
    if (!earlier || !continues(earlier) || !("text" in earlier)) return false;
    const text = earlier.text + event.text;
    this.#since[index] = { ...event, text: event.type === "delta" ? text : text.slice(-KEPT_CHARS) };
    return true;
  }
}
