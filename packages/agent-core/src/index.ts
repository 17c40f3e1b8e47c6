export { type Static, Type } from "@sinclair/typebox";
export {
  Agent,
  type AgentFactory,
  type AgentOptions,
  type AgentState,
  forwardSpend,
  type Input,
  type RunOptions,
} from "./agent.ts";
export { Bus, type Listener } from "./bus.ts";
export { Compaction, type CompactionOptions, turnWindow } from "./compaction/compaction.ts";
export { type ContextSize, measureContext, tokensIn } from "./compaction/tokens.ts";
export {
  type CompactionMethod,
  type Conversation,
  type CustomEntry,
  type Entry,
  opensTurn,
  type Settings,
} from "./conversation.ts";
export {
  type AgentEvent,
  type Denial,
  type EventUsage,
  eventUsage,
  type Outcome,
  type TurnComplete,
} from "./events.ts";
export { type AutoOptions, autoMode } from "./hooks/auto-mode.ts";
export { Budget } from "./hooks/budget.ts";
export { escalation, rungAbove } from "./hooks/escalation.ts";
export { FallbackChain, type FallbackOptions } from "./hooks/fallback.ts";
export {
  type Advice,
  type AgentSetup,
  type HookContext,
  type Hooks,
  messageOf,
  type Recovery,
  type RequestFailure,
  type Route,
  type Step,
  type Stop,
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
export { repairValue } from "./repair.ts";
export { type Passage, type Retriever, recallTool } from "./retriever.ts";
export { type SchemaProblem, schemaProblems } from "./schema.ts";
export type { FileChange, Snapshots } from "./snapshots.ts";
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
export { Stopped } from "./turn.ts";
