import type { AssistantMessage, JsonObject, Model, ProviderError, Reasoning, ToolResult, UserMessage } from "@pi2/ai";
import { messageOf } from "@pi2/ai/internal/errors";
import type { Conversation, Entry, SpendEntry } from "./conversation.ts";
import type { AgentEvent, Denial, Outcome } from "./events.ts";
import type { PlannedCall, Tool, ToolOutput } from "./tool.ts";

/** What the next request is made with. Any of it may change between two steps. */
export interface AgentSetup {
  model: Model;
  system?: string;
  tools?: readonly Tool[];
  reasoning?: Reasoning;
  temperature?: number;
  maxTokens?: number;
  /** Give the same one when the conversation is resumed, so that the service's cache still hits. */
  conversationId?: string;
}

/** A model, and how much it is to think. */
export type Route = Pick<AgentSetup, "model" | "reasoning">;

export const routeOf = ({ model, reasoning }: Route): Route => ({ model, reasoning });

export interface HookContext {
  readonly signal: AbortSignal;
  /** Set for a call that a sub-agent makes, whose result does not enter this conversation. */
  readonly agentId?: string;
  readonly conversation: Readonly<Conversation>;
  readonly setup: Readonly<AgentSetup>;
  /** The calls of this turn that the policy refused. */
  readonly denied: readonly Denial[];
  configure(change: Partial<AgentSetup>): void;
  /** The only way to change the conversation: the entry is stored, then applied. */
  record(entry: Entry): Promise<void>;
  emit(event: AgentEvent): void;
  /** @internal */
  readonly hooks?: readonly Hooks[];
}

export interface Stop {
  outcome: Exclude<Outcome, "done">;
  reason: string;
}

export interface Advice {
  /** Sent to the model as an injected message. After a step, it makes the turn continue. */
  say?: string;
  stop?: Stop;
  /** @internal The reply counts as a request that failed. Unless the hooks recover from that, so does the turn. */
  failure?: ProviderError;
}

/** `fallback` without a target takes the next one in the chain. */
export type Recovery =
  | { action: "retry"; delayMs?: number }
  | { action: "compact" }
  | { action: "fallback"; target?: string }
  | { action: "fail"; reason?: string };

export interface RequestFailure {
  error: ProviderError;
  /** How often this step has failed since it last fell back, this time included. */
  attempt: number;
  /** What will happen unless this hook, or a later one, answers otherwise. */
  recovery: Recovery;
}

export interface FinishedCall {
  call: PlannedCall;
  output: ToolOutput;
  /** When it began to run, after any question, in milliseconds since 1970. */
  startedAt?: number;
}

export interface Step {
  reply: AssistantMessage;
  results: readonly ToolResult[];
}

// biome-ignore lint/suspicious/noConfusingVoidType: a hook with nothing to say returns nothing.
type Hook<Subject, Answer> = (subject: Subject, context: HookContext) => Answer | void | Promise<Answer | void>;

/**
 * Hooks run in order and are awaited. One that throws is reported and passed over, except that a failing
 * `beforeToolCall` or `beforeToolRun` blocks its call.
 */
export interface Hooks {
  /** Names the hook when it fails. */
  name?: string;
  beforeTurn?: Hook<UserMessage, Advice>;
  /** Runs before every attempt. */
  beforeRequest?: Hook<{ attempt: number }, Advice>;
  onRequestError?: Hook<RequestFailure, Recovery>;
  /**
   * Carries out a `compact` or a `fallback`, once all hooks have chosen. Returns what it did, or undefined if it
   * cannot; then the turn fails.
   */
  recover?: Hook<RequestFailure, Recovery>;
  /** @internal The model has begun to write a call, which may never be made. It is not awaited, and must not throw. */
  onCallStart?(tool: Tool): void;
  beforeToolCall?: Hook<PlannedCall, { block: string } | { input: JsonObject }>;
  /** The policy has admitted the call, perhaps after a long question, and it runs next. */
  beforeToolRun?: Hook<PlannedCall, { block: string }>;
  /** Sees every result, also of a call that was refused or invalid; such a call has no effects. */
  afterToolResult?: Hook<FinishedCall, ToolOutput>;
  afterStep?: Hook<Step, Advice>;
  /** Runs however the turn ended, so `context.signal` may be aborted. */
  afterTurn?: Hook<{ outcome: Outcome }, undefined>;
  /** Called with each request's cost once it is stored, summaries included. It is not awaited, and must not throw. */
  onSpend?(entry: SpendEntry): void;
}

export { messageOf };

/** Passes `value` through each hook in turn; an answer replaces it. */
export async function throughHooks<Value>(
  hooks: readonly Hooks[],
  context: HookContext,
  value: Value,
  // biome-ignore lint/suspicious/noConfusingVoidType: as in `Hook`.
  ask: (hook: Hooks, value: Value) => Value | void | Promise<Value | void>,
): Promise<Value> {
  let current = value;
  for (const hook of hooks) {
    try {
      current = (await ask(hook, current)) ?? current;
    } catch (error) {
      if (!context.signal.aborted) context.emit({ type: "notice", message: hookFailure(hook, error) });
    }
  }
  return current;
}

export function hookFailure(hook: Hooks, error: unknown): string {
  return `${hook.name ? `The hook "${hook.name}"` : "A hook"} failed: ${messageOf(error)}`;
}
