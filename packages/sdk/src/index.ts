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
export { Budget, defineTool, eventUsage, TokenBudget, Type } from "@pi2/agent-core";
export { REASONING_LEVELS, type Reasoning, UsageError } from "@pi2/ai";
export type { Sandbox } from "@pi2/extensions/sandbox";
export type { GoalEnd, GoalOutcome, GoalReport, GoalStatus } from "@pi2/goal";
export type { Point, SessionInfo } from "@pi2/session";
export { EscapeFilter, MODES, type Mode, stripEscapes } from "@pi2/tools";
export { isOption } from "./check-options.ts";
export { type Answer, COMMANDS, type Command, type CommandName } from "./commands/table.ts";
export type { HistoryEvent, OkEvent, SessionEvent, StateEvent } from "./events.ts";
export { type DeclaredPlugin, definePlugin, type PluginApi, type PluginContext } from "./extensions/define-plugin.ts";
export type { CommandResult } from "./extensions/extension.ts";
export type { Cluster, GoalCluster } from "./goal/cluster.ts";
export type { ProviderRow } from "./manage/first-run.ts";
export { checkAnswer } from "./open-questions.ts";
export type { SessionOptions } from "./options.ts";
export type { ByeEvent, ReadyEvent, RequestName, RpcAnswer, RpcEvent, RpcRequest } from "./protocol/messages.ts";
export type { ReversalReport } from "./reversal-report.ts";
export type { ListedRule } from "./rules.ts";
export { createSession, type Session } from "./session.ts";
