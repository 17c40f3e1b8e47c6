// What a user does outside a session. It is an entry of its own, so that a session does not load it.

export { findPlaces, type Places } from "../config/places.ts";
export { builtInProfiles } from "../providers/registry.ts";
export type { AcceptOptions } from "../review/accept.ts";
export type {
  Acceptance,
  Discard,
  MergeResult,
  ReviewFile,
  RunReference,
  RunReview,
  RunState,
} from "../review/types.ts";
export { sessionPath } from "../session/project-sessions.ts";
export { readSetup, type Setup, type SetupOptions, serverConfig } from "../setup/setup.ts";
export { changesInCheckout, publishCheckout, shrinkCheckout } from "./checkouts.ts";
export { checkSetup, type Finding } from "./doctor.ts";
export { generatedKey, type KeyRow, keyName, listKeys, listTokens, readKey, removeKey, storeKey } from "./keys.ts";
export { checkProvider } from "./live-doctor.ts";
export { login } from "./login.ts";
export { checkMcpServers, loginToMcpServer, logoutOfMcpServer } from "./mcp.ts";
export { checkModel } from "./model-check.ts";
export { listModels, type ModelRow } from "./models.ts";
export { installProvider, type PackageChange, uninstallProvider } from "./packages.ts";
export {
  acceptGoal,
  answerGoal,
  discardRun,
  freshBranchName,
  type GoalRestrictions,
  type Restrictions,
  restrictionsOfGoal,
  reviewRun,
} from "./review.ts";
export { exportSession, isBusyInPlace, listSessions, removeSession, suggestCheck, totalSpend } from "./sessions.ts";
export { proxyOf, redactKeys, slackConfig } from "./slack.ts";
export { readTrace, type Trace, type TracedSpan } from "./traces.ts";
export { listRecoveries, recoverFiles, redoTurn, undoGoal, undoTurn } from "./undo.ts";
