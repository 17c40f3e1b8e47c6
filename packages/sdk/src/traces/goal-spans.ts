import type { GoalStatus } from "@pi2/goal";
import type { SessionEvent } from "../session/events.ts";
import { endingOf, messages } from "./attributes.ts";
import { type Opening, operation, Span } from "./span.ts";

/** A goal is one trace, with a span for each round. Nothing that a check says is kept, since it may be a hidden one. */
export class GoalSpans {
  readonly #openTrace: (opening: Opening) => Span;
  #goal?: Span;
  #round?: { span: Span; status: GoalStatus };

  constructor(openTrace: (opening: Opening) => Span) {
    this.#openTrace = openTrace;
  }

  /** What a turn that starts now is part of. */
  get current(): Span | undefined {
    return this.#round?.span ?? this.#goal;
  }

  onEvent(event: SessionEvent): void {
    if (event.type === "goal_start") {
      this.abandon();
      const attributes = { "gen_ai.agent.name": "goal" };
      this.#goal = this.#openTrace(operation("invoke_workflow", "goal", attributes, messages("user", event.goal)));
    } else if (event.type === "goal_status" && this.#goal) {
      if (event.round !== this.#round?.status.round) this.#endRound();
      const name = event.round === 0 ? "baseline" : `round ${event.round}`;
      this.#round = { span: this.#round?.span ?? new Span(this.#goal, { name }), status: event };
    } else if (event.type === "goal_end") {
      this.#endRound();
      this.#goal?.end(endingOf(event.outcome, event.report.reason));
      this.#goal = undefined;
    }
  }

  /** A goal that is refused at its baseline has no `goal_end`. */
  abandon(): void {
    this.#goal?.end({ status: "aborted" });
    this.#goal = this.#round = undefined;
  }

  #endRound(): void {
    if (!this.#round) return;
    const { span, status } = this.#round;
    this.#round = undefined;
    const { checks, trend, round } = status;
    const attributes = { "pi2.checks": checks.length, "pi2.checks_passing": checks.filter(({ ok }) => ok).length };
    // Until a round's own checks have run, the status has those of the round before.
    span.end(trend.length > round ? { status: "ok", attributes } : { status: "aborted" });
  }
}
