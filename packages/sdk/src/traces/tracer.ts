import type { AgentSetup, Hooks } from "@pi2/agent-core";
import type { GoalStatus } from "@pi2/goal";
import type { Extension, ExtensionHost, ParentCall } from "../runtime/extension.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { SessionEvent } from "../session/events.ts";
import { AgentSpans } from "./agent-spans.ts";
import { endingOf, messages, type Opening, operation, Span } from "./span.ts";
import { traceLog } from "./trace-log.ts";

/** Traces every agent of a session. A child agent's spans nest in its parent's. */
export function tracer({ setup, notify, on }: ExtensionHost): Extension {
  const log = traceLog(setup, notify);
  /** By an agent's setup, which is all that a hook sees of its agent. */
  const agents = new WeakMap<AgentSetup, AgentSpans>();
  const goal = new GoalSpans(openTrace);
  let session: Runtime | undefined;
  let latest: { span: Span; command?: AbortSignal } | undefined;
  on((event) => goal.onEvent(event));

  function openTrace(opening: Opening): Span {
    const { id: sessionId = "", path } = session?.conversation.journal ?? {};
    const span = new Span({ log, project: setup.places.root, sessionId, keepsText: Boolean(path) }, opening);
    latest = { span, command: session?.lock.signal };
    return span;
  }

  function enclosing(parentCall: ParentCall | undefined): Span | undefined {
    if (latest?.command !== session?.lock.signal) goal.abandon();
    if (!parentCall) return goal.current;
    const parent = agents.get(parentCall.parent.setup);
    return (parentCall.callId === undefined ? undefined : parent?.calls.get(parentCall.callId)) ?? parent?.turn;
  }

  const hooks: Hooks = {
    name: "traces",
    beforeTurn(_, context) {
      const spans = agents.get(context.setup);
      if (spans) spans.signal = context.signal;
    },
    onRequestError: ({ error }, context) => agents.get(context.setup)?.requestFailed(error),
  };
  const cutShort = () => latest?.span.end({ status: "aborted" });

  return {
    watch(agent, runtime, parentCall) {
      session = runtime.checkout?.owner ?? runtime;
      const name = roleOf(runtime, parentCall);
      const attributes = { "gen_ai.agent.name": name, "pi2.task": runtime.checkout?.taskId };
      const spans = new AgentSpans(agent, (text) => {
        const opening = operation("invoke_agent", name, attributes, text);
        const within = enclosing(parentCall);
        return within ? new Span(within, opening) : openTrace(opening);
      });
      agents.set(agent.setup, spans);
      const summarised = parentCall && parentCall.callId === undefined && agents.get(parentCall.parent.setup);
      if (summarised) summarised.summariser = spans;
    },
    hooks: () => [hooks],
    childHooks: () => [hooks],
    dispose: async () => cutShort(),
    kill: cutShort,
  };
}

function roleOf({ checkout }: Runtime, parentCall: ParentCall | undefined): string {
  if (parentCall) return parentCall.callId === undefined ? "summariser" : "sub-agent";
  return checkout?.taskId === undefined ? "pi2" : "worker";
}

/** A goal is one trace, with a span for each round. Nothing that a check says is kept, since it may be a hidden one. */
class GoalSpans {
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
