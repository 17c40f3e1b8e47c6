// For pi2's own packages. Any release may change it.
export { forwardSpend } from "./agent.ts";
export { Bus } from "./bus.ts";
export { turnWindow } from "./compaction/compaction.ts";
export { opensTurn } from "./conversation.ts";
export { totalTokens } from "./events.ts";
export { escalateOnFailures, nextStrongerRoute } from "./hooks/escalation.ts";
export { messageOf } from "./hooks.ts";
export { repairValue } from "./repair.ts";
export { type SchemaProblem, schemaProblems } from "./schema.ts";
export { ENV_TEMPLATE, hasSecretName } from "./secret-names.ts";
export { quote } from "./shell-quote.ts";
export { recogniseTextCalls } from "./text-calls.ts";
export { type ContextSize, estimateTokens, measureContext, tokensIn } from "./tokens.ts";
export { Stopped } from "./turn.ts";
export { unfinishedTurnNote } from "./unfinished.ts";
export { startWatchdog, WATCHDOG_NAME } from "./watchdog.ts";
