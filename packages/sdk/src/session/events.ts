import type { AgentEvent, EventUsage, PermissionQuestion, ToolView } from "@pi2/agent-core";
import type { Reasoning } from "@pi2/ai";
import type { GoalEvent } from "@pi2/goal";
import type { JobEvent, Mode } from "@pi2/tools";
import type { Choices, SettingWith, SnakeCase } from "../config/settings.ts";

/** Each setting that has a command. Null if it is neither chosen nor in the config. */
export type SettingValues = { [Name in SettingWith<"command"> as SnakeCase<Name>]: Required<Choices>[Name] | null };

export interface StateEvent extends SettingValues {
  type: "state";
  model: string;
  provider: string;
  context_window: number | null;
  reasoning: Reasoning | null;
  mode: Mode;
  auto: boolean;
  escalate: boolean;
  ladder: { model: string; reasoning: Reasoning | null }[];
  fallback: string[];
  tools: string[];
  turn: number;
  messages: number;
  usage: EventUsage;
  cost_usd: number | null;
}

export interface HistoryEvent {
  type: "history";
  messages: { role: "user" | "assistant" | "tool"; text: string }[];
}

/** A command was carried out. It comes with the new value, under the name that the command gave it. */
export interface OkEvent {
  type: "ok";
  for: string;
}

export type ChecklistStep = { step: string; status: "pending" | "in_progress" | "completed" };

/** Every event that a front end can receive, as plain data. */
export type SessionEvent = EventBody & { agent_id?: string };

type EventBody =
  | AgentEvent
  | GoalEvent
  | JobEvent
  /** The model's whole checklist, in place of the last. */
  | { type: "checklist"; steps: ChecklistStep[] }
  | ({ type: "permission_request"; permission_id: string } & PermissionQuestion)
  /** That request no longer waits for an answer, as when its command has ended. */
  | { type: "permission_withdrawn"; permission_id: string }
  | { type: "question"; question_id: string; prompt: string; options: string[]; free_text?: true }
  | { type: "question_withdrawn"; question_id: string }
  /** The page to open, and any code to enter there. */
  | { type: "sign_in"; url: string; code?: string }
  /** A download, in bytes. */
  | { type: "progress"; label: string; done: number; total: number }
  /** A line that stays on show until the next with this `key`. An empty one removes it. */
  | { type: "status"; key: string; text: string }
  /** Several lines that stay on show until the next with this `key`. One with no title and no body removes them. */
  | ({ type: "panel"; key: string } & ToolView)
  | StateEvent
  | HistoryEvent
  | OkEvent;
