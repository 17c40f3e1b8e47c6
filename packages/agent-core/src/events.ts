import {
  callsOf,
  type ErrorKind,
  type JsonObject,
  type Message,
  type Reasoning,
  type StopReason,
  textOf,
  type Usage,
} from "@pi2/ai";
import type { CompactionMethod } from "./conversation.ts";
import type { ToolView } from "./tool.ts";

export type Outcome = "done" | "failed" | "stuck" | "limit" | "budget" | "aborted";

export interface EventUsage {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
}

/** A call that the policy refused. */
export interface Denial {
  id: string;
  name: string;
  input: JsonObject;
  reason: string;
  remedy?: string;
}

export interface TurnComplete {
  type: "turn_complete";
  outcome: Outcome;
  /** Why, for any outcome but `done`. */
  reason?: string;
  /** The text of the turn's last reply. */
  text: string;
  turn: number;
  /** Of the whole conversation. */
  usage: EventUsage;
  /** Null for a model without a price. */
  cost_usd: number | null;
  denied: Denial[];
}

/** Plain data, in the shapes that go out as JSON. */
export type AgentEvent = Happening & {
  /** On what a sub-agent does: the id of the call that started it. */
  agent_id?: string;
};

type Happening =
  | { type: "turn_start" }
  | { type: "step_start" }
  | { type: "delta"; kind: "text" | "thinking"; text: string }
  | { type: "delta"; kind: "tool_input"; id: string; name: string; text: string }
  /** The deltas since `step_start` came from a failed attempt. */
  | { type: "discard" }
  | {
      type: "message";
      role: "user" | "assistant";
      text: string;
      tool_uses: ToolUse[];
      injected?: boolean;
      generated?: boolean;
    }
  /** After each model reply, not each turn. */
  | { type: "turn_end"; stop_reason: StopReason; usage: EventUsage }
  | ({ type: "tool_start"; view?: ToolView } & ToolUse)
  | { type: "tool_update"; id: string; name: string; text: string }
  | ({ type: "tool_denied" } & Denial)
  | {
      type: "tool_end";
      id: string;
      name: string;
      is_error: boolean;
      ms: number;
      content: string;
      details?: JsonObject;
      view?: ToolView;
    }
  | {
      type: "recover";
      kind: ErrorKind;
      action: "retry" | "compact" | "fallback" | "fail";
      attempt: number;
      message: string;
      delay_ms?: number;
      target?: string;
    }
  /** Auto mode's choice for a turn, or an escalation to a stronger model. */
  | { type: "auto" | "escalate"; model: string; reasoning: Reasoning | null; why: string }
  | { type: "compaction"; method: CompactionMethod; tokens_before: number; tokens_after: number }
  | { type: "notice"; message: string }
  | { type: "error"; message: string; recoverable: boolean }
  | TurnComplete;

export interface ToolUse {
  id: string;
  name: string;
  input: JsonObject;
}

export function eventUsage({ input, output, cacheRead, cacheWrite }: Usage): EventUsage {
  return { input, output, cache_read: cacheRead, cache_write: cacheWrite };
}

export const totalTokens = ({ input, output, cache_read, cache_write }: EventUsage) =>
  input + output + cache_read + cache_write;

export function messageEvent(message: Exclude<Message, { role: "tool" }>): AgentEvent {
  const event = { type: "message", role: message.role, text: textOf(message) } as const;
  if (message.role === "user")
    return { ...event, tool_uses: [], injected: message.injected, generated: message.generated };
  return { ...event, tool_uses: callsOf(message).map(({ id, name, input }) => ({ id, name, input })) };
}
