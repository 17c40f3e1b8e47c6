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
export type { AttemptSummary, GoalEnd, GoalOutcome, GoalReport, GoalStatus } from "@pi2/goal";
export type { Point, SessionInfo } from "@pi2/session";
export { EscapeFilter, type LeftJob, MODES, type Mode, stripEscapes } from "@pi2/tools";
export type { Session } from "./commands/session-interface.ts";
export { type Answer, COMMANDS, type Command, type CommandName } from "./commands/table.ts";
export { GOAL_OPTIONS } from "./config/goal-options.ts";
export { type Choices, type FlagDeclaration, SETTINGS } from "./config/settings.ts";
export { createSession } from "./create-session.ts";
export type { ProviderRow } from "./manage/first-run.ts";
export { checkAnswer } from "./permissions/open-questions.ts";
export type { ListedRule } from "./permissions/rules.ts";
export { type DeclaredPlugin, definePlugin, type PluginApi, type PluginContext } from "./plugins/define-plugin.ts";
export type { ByeEvent, ReadyEvent, RequestName, RpcAnswer, RpcEvent, RpcRequest } from "./protocol/messages.ts";
export type { CommandResult } from "./runtime/extension.ts";
export { chooseOrType } from "./runtime/user-tools.ts";
export type { ChecklistStep, HistoryEvent, OkEvent, SessionEvent, StateEvent } from "./session/events.ts";
export type { Cluster, GoalCluster } from "./session/goal-cluster.ts";
export type { SessionOptions } from "./session/options.ts";
export type { ReversalReport, RewindReport } from "./session/reversal-report.ts";
