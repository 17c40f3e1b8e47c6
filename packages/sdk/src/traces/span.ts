import { randomBytes } from "node:crypto";
import type { AgentSetup } from "@pi2/agent-core";
import type { JsonObject, StopReason, Usage } from "@pi2/ai";
import { addUsage, NO_USAGE } from "@pi2/ai/internal";
import type { GoalOutcome } from "@pi2/goal";
import { dayOf, type SpanStatus, TRACE_VERSION, type TraceLine } from "./format.ts";
import type { TraceLog } from "./trace-log.ts";

/** Where a trace comes from, and where it goes. */
export interface Origin {
  log: TraceLog;
  project: string;
  sessionId: string;
  /** False for a session that is kept in memory, whose text must not be written to a trace. */
  keepsText: boolean;
}

interface Description {
  attributes?: JsonObject;
  /** Attributes that quote the conversation. */
  text?: JsonObject;
}

export interface Opening extends Description {
  name: string;
}

export interface Ending extends Description {
  status: SpanStatus;
  error?: string;
}

/** The opening of one of OpenTelemetry's GenAI operations. */
export function operation(name: string, subject: string, attributes: JsonObject, text?: JsonObject): Opening {
  return { name: `${name} ${subject}`.trim(), attributes: { "gen_ai.operation.name": name, ...attributes }, text };
}

const newId = (bytes: number) => randomBytes(bytes).toString("hex");

/** A timed operation. The constructor writes its start line. */
export class Span {
  /** A whole trace goes in the file of the day on which it began. */
  readonly #trace: Origin & { id: string; day: string };
  readonly #id = newId(8);
  readonly #parent?: Span;
  readonly #name: string;
  readonly #attributes: JsonObject;
  readonly #began = performance.now();
  readonly #openChildren = new Set<Span>();
  #bill?: { usage: Usage; cost: number | null };
  #ended = false;

  constructor(within: Span | Origin, { name, attributes, text }: Opening) {
    if (within instanceof Span) {
      this.#parent = within;
      this.#trace = within.#trace;
      within.#openChildren.add(this);
    } else {
      this.#trace = { ...within, id: newId(16), day: dayOf(new Date()) };
    }
    this.#name = name;
    const project = this.#parent ? undefined : this.#trace.project;
    this.#attributes = { ...attributes, "gen_ai.conversation.id": this.#trace.sessionId, "pi2.project": project };
    this.#write("start", { attributes: this.#with(text) });
  }

  get elapsedMs(): number {
    return Math.round(performance.now() - this.#began);
  }

  get keepsText(): boolean {
    return this.#trace.keepsText;
  }

  mark(name: string, attributes: JsonObject): void {
    this.#write("mark", { name, span_id: newId(8), parent_span_id: this.#id, attributes });
  }

  /** Counts for this span and for each that it is part of. */
  charge(usage: Usage, cost: number | null): void {
    const before = this.#bill ?? { usage: NO_USAGE, cost: 0 };
    const total = before.cost === null || cost === null ? null : before.cost + cost;
    this.#bill = { usage: addUsage(before.usage, usage), cost: total };
    this.#parent?.charge(usage, cost);
  }

  /** Whatever is still open inside it was cut short. */
  end({ status, error, attributes, text }: Ending): void {
    if (this.#ended) return;
    this.#ended = true;
    for (const child of this.#openChildren) child.end({ status: "aborted" });
    if (this.#parent) this.#parent.#openChildren.delete(this);
    const bill = this.#bill && billAttributes(this.#bill.usage, this.#bill.cost);
    const all = this.#with(text, { ...bill, ...attributes });
    this.#write("end", { duration_ms: this.elapsedMs, status, error, attributes: all });
  }

  #with(text?: JsonObject, more?: JsonObject): JsonObject {
    return { ...this.#attributes, ...more, ...(this.keepsText ? text : {}) };
  }

  #write(event: TraceLine["event"], fields: Partial<TraceLine> & Pick<TraceLine, "attributes">): void {
    const { log, day, id, sessionId } = this.#trace;
    log(day, {
      version: TRACE_VERSION,
      time: new Date().toISOString(),
      event,
      name: this.#name,
      trace_id: id,
      span_id: this.#id,
      parent_span_id: this.#parent ? this.#parent.#id : null,
      session_id: sessionId,
      ...fields,
    });
  }
}

// In the names of OpenTelemetry's GenAI conventions. What those have no name for is under `pi2.`.

/** The profiles whose service has another name in those conventions. */
const PROVIDERS = new Map([
  ["azure", "azure.ai.openai"],
  ["bedrock", "aws.bedrock"],
  ["deepseek-lite", "deepseek"],
  ["dsv4-b", "deepseek"],
  ["gemini", "gcp.gemini"],
  ["google", "gcp.gemini"],
  ["grok", "x_ai"],
  ["mistral", "mistral_ai"],
  ["vertex", "gcp.vertex_ai"],
]);

export function requestAttributes({ model: { info }, reasoning, temperature, maxTokens }: AgentSetup): JsonObject {
  const profile = info.provider.replace(/\[.*/, "");
  return {
    "gen_ai.provider.name": PROVIDERS.get(profile) ?? profile,
    "gen_ai.request.model": info.model,
    "gen_ai.request.stream": true,
    "gen_ai.request.reasoning.level": reasoning,
    "gen_ai.request.temperature": temperature,
    "gen_ai.request.max_tokens": maxTokens,
    "pi2.provider": info.provider,
  };
}

/** In those conventions, unlike in pi2's usage, the input includes cached tokens. */
function billAttributes({ input, output, cacheRead, cacheWrite }: Usage, cost: number | null): JsonObject {
  return {
    "gen_ai.usage.input_tokens": input + cacheRead + cacheWrite,
    "gen_ai.usage.output_tokens": output,
    "gen_ai.usage.cache_read.input_tokens": cacheRead,
    "gen_ai.usage.cache_write.input_tokens": cacheWrite,
    "pi2.cost_usd": cost,
  };
}

export function finishReasons(reason: StopReason | undefined): JsonObject {
  return { "gen_ai.response.finish_reasons": [reason ?? "error"] };
}

export function messages(role: "user" | "assistant", content: string): JsonObject {
  if (!content) return {};
  return {
    [`gen_ai.${role === "user" ? "input" : "output"}.messages`]: [{ role, parts: [{ type: "text", content }] }],
  };
}

/** Of a turn or a goal. */
export function endingOf(outcome: GoalOutcome, reason: string | undefined): Ending {
  const attributes = { "pi2.outcome": outcome };
  if (outcome === "done" || outcome === "review") return { status: "ok", attributes };
  if (outcome === "aborted") return { status: "aborted", error: reason, attributes };
  return { status: "error", error: reason, attributes: { ...attributes, "error.type": outcome } };
}
