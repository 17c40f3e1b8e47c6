import type { Agent, AgentEvent, AgentState } from "@pi2/agent-core";
import { costOf, type Price, type ProviderError, type StopReason } from "@pi2/ai";
import {
  type Ending,
  endingOf,
  finishReasons,
  messages,
  type Opening,
  operation,
  requestAttributes,
  Span,
} from "./span.ts";

type EventOf<Type> = Extract<AgentEvent, { type: Type }>;

interface Request {
  span: Span;
  price?: Price;
  /** The totals before it. */
  before: Pick<AgentState, "usage" | "cost">;
  firstChunkMs?: number;
}

/** Turns one agent's events into spans: a turn, and in it each attempt at a request and each call. */
export class AgentSpans {
  turn?: Span;
  /** The turn's. It tells a call that was interrupted from one that failed. */
  signal?: AbortSignal;
  /** This agent's latest summariser. */
  summariser?: AgentSpans;
  readonly calls = new Map<string, Span>();
  readonly #agent: Agent;
  readonly #openTurn: (text: Opening["text"]) => Span;
  #request?: Request;
  readonly #denied = new Set<string>();

  constructor(agent: Agent, openTurn: (text: Opening["text"]) => Span) {
    this.#agent = agent;
    this.#openTurn = openTurn;
    // A sub-agent's calls also pass by here, but they are traced as its own.
    agent.on((event) => event.agent_id === undefined && this.#onEvent(event));
  }

  /** The `recover` event comes too late for this, since a whole compaction can lie between. */
  requestFailed({ kind, status, message }: ProviderError): void {
    // A server that is not there fails before any request is made.
    if (!this.#request) this.#startRequest();
    const attributes = { "error.type": kind, "http.response.status_code": status };
    this.#endRequest({ status: "error", error: message, attributes });
  }

  #onEvent(event: AgentEvent): unknown {
    switch (event.type) {
      case "message":
        // In place of `turn_start`, which does not have the prompt.
        if (event.role === "user") this.turn ??= this.#openTurn(messages("user", event.text));
        return;
      case "step_start":
        return this.#startRequest();
      case "delta":
        if (this.#request) this.#request.firstChunkMs ??= this.#request.span.elapsedMs;
        return;
      case "turn_end":
        return this.#endRequest({ status: "ok" }, event.stop_reason);
      case "tool_start":
        return this.#startCall(event);
      case "tool_denied":
        return this.#denied.add(event.id);
      case "tool_end":
        return this.#endCall(event);
      case "recover": {
        const { action, attempt, delay_ms, target } = event;
        const attributes = { "pi2.attempt": attempt, "pi2.delay_ms": delay_ms, "pi2.target": target };
        // A summariser's is passed on to its parent, and is not the parent's own.
        if (action !== "fail" && !this.summariser?.turn) this.turn?.mark(action, attributes);
        return;
      }
      case "compaction": {
        const { method, tokens_before, tokens_after } = event;
        const sizes = { "pi2.tokens_before": tokens_before, "pi2.tokens_after": tokens_after };
        return this.turn?.mark("compaction", { "pi2.method": method, ...sizes });
      }
      case "auto":
      case "escalate":
        return this.turn?.mark(event.type, { "pi2.target": event.model, "pi2.why": event.why });
      case "turn_complete":
        return this.#endTurn(event);
    }
  }

  #startRequest(): void {
    const { setup, state } = this.#agent;
    const { model, price } = setup.model.info;
    const span = this.turn && new Span(this.turn, operation("chat", model, requestAttributes(setup)));
    this.#request = span && { span, price, before: state };
  }

  /** Its cost is the increase in the conversation's total, which also covers a failed attempt. */
  #endRequest({ attributes, ...ending }: Ending, stopReason?: StopReason): void {
    if (!this.#request) return;
    const { span, price, before, firstChunkMs } = this.#request;
    this.#request = undefined;
    const now = this.#agent.state;
    const usage = { ...now.usage };
    for (const kind of ["input", "output", "cacheRead", "cacheWrite"] as const) usage[kind] -= before.usage[kind];
    // The total is unknown once any request had no price.
    const billed = now.cost === null || before.cost === null ? undefined : now.cost - before.cost;
    if (now.usage !== before.usage) span.charge(usage, billed ?? (price ? costOf(usage, price) : null));
    const wait = { "gen_ai.response.time_to_first_chunk": firstChunkMs && firstChunkMs / 1000 };
    span.end({ ...ending, attributes: { ...wait, ...finishReasons(stopReason), ...attributes } });
  }

  #startCall({ id, name, input }: EventOf<"tool_start">): void {
    // A call that a tool makes has that tool's id, a dot and a number.
    const within = this.calls.get(id.replace(/\.\d+$/, "")) ?? this.turn;
    const attributes = { "gen_ai.tool.name": name, "gen_ai.tool.call.id": id };
    const opening = operation("execute_tool", name, attributes, { "gen_ai.tool.call.arguments": input });
    if (within) this.calls.set(id, new Span(within, opening));
  }

  #endCall({ id, is_error, ms, content }: EventOf<"tool_end">): void {
    const span = this.calls.get(id);
    this.calls.delete(id);
    const attributes = { "pi2.run_ms": ms };
    if (is_error && !this.signal?.aborted) {
      const type = this.#denied.delete(id) ? "denied" : "tool_error";
      const error = span?.keepsText ? content : undefined;
      span?.end({ status: "error", error, attributes: { ...attributes, "error.type": type } });
    } else {
      span?.end({ status: is_error ? "aborted" : "ok", attributes, text: { "gen_ai.tool.call.result": content } });
    }
  }

  #endTurn({ outcome, reason, text }: EventOf<"turn_complete">): void {
    this.#endRequest({ status: "aborted" });
    // There is none yet if the prompt could not be logged.
    const turn = this.turn ?? this.#openTurn({});
    turn.end({ ...endingOf(outcome, reason), text: messages("assistant", text) });
    this.turn = undefined;
    this.calls.clear();
  }
}
