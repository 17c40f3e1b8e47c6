export type {
  AgentState,
  Denial,
  EventUsage,
  Hooks,
  Outcome,
  PermissionAnswer,
  PermissionQuestion,
  Prompter,
  Stop,
  Tool,
  ToolView,
  TurnComplete,
} from "@pi2/agent-core";
export { Budget, defineTool, TokenBudget, Type } from "@pi2/agent-core";
export { REASONING_LEVELS, type Reasoning, UsageError } from "@pi2/ai";
export type { Sandbox } from "@pi2/extensions/sandbox";
export type { GoalEnd, GoalOutcome, GoalReport, GoalStatus } from "@pi2/goal";
export type { Point, SessionInfo } from "@pi2/session";
export { MODES, type Mode, stripEscapes } from "@pi2/tools";
export type { Answer, Command, CommandName } from "./commands/table.ts";
export type { HistoryEvent, OkEvent, SessionEvent, StateEvent } from "./events.ts";
export { type DeclaredPlugin, definePlugin, type PluginApi, type PluginContext } from "./extensions/define-plugin.ts";
export type { CommandResult } from "./extensions/extension.ts";
export type { ProviderRow } from "./manage/first-run.ts";
export type { SessionOptions } from "./options.ts";
export type { ByeEvent, ReadyEvent, RequestName, RpcAnswer, RpcEvent, RpcRequest } from "./protocol/messages.ts";
export type { ReversalReport } from "./reversal-report.ts";
export type { ListedRule } from "./rules.ts";
export { createSession, type Session } from "./session.ts";
