export { type Static, type TObject, Type } from "@sinclair/typebox";
export { Agent, type AgentFactory, type AgentOptions, type AgentState, type Input, type RunOptions } from "./agent.ts";
export type { Listener } from "./bus.ts";
export { Compaction, type CompactionOptions } from "./compaction/compaction.ts";
export type { CompactionMethod, Conversation, CustomEntry, Entry, Settings, SpendEntry } from "./conversation.ts";
export type { AgentEvent, Denial, EventUsage, Outcome, ToolUse, TurnComplete } from "./events.ts";
export { eventUsage } from "./events.ts";
export { type AutoOptions, autoMode } from "./hooks/auto-mode.ts";
export { Budget, TokenBudget } from "./hooks/budget.ts";
export { escalation } from "./hooks/escalation.ts";
export { FallbackChain, type FallbackOptions } from "./hooks/fallback.ts";
export type {
  Advice,
  AgentSetup,
  FinishedCall,
  HookContext,
  Hooks,
  Recovery,
  RequestFailure,
  Route,
  Step,
  Stop,
} from "./hooks.ts";
export type {
  Exec,
  ExecResult,
  Journal,
  PermissionAnswer,
  PermissionQuestion,
  Policy,
  Prompter,
  Verdict,
} from "./ports.ts";
export { type Passage, type Retriever, recallTool } from "./retriever.ts";
export type { Coverage, FileChange, Gap, Snapshots } from "./snapshots.ts";
export { type SubAgentOptions, subAgentTool } from "./sub-agent.ts";
export {
  defineTool,
  type Effect,
  type PlannedCall,
  type Tool,
  type ToolContext,
  type ToolOutput,
  type ToolView,
} from "./tool.ts";
