export {
  afterWait,
  cachedShare,
  didYouMean,
  dollars,
  linesByPath,
  messageOf,
  oneLine,
  oneOf,
  pathOfPatch,
  shownRule,
  table,
  tokens,
  unquotedPath,
} from "@pi2/ai/text";
export type { RunInfo } from "@pi2/host/runs";
export type { ReviewFile, RunReview } from "@pi2/sdk/manage";
export { type Attachment, attachmentsOf } from "./attachments.ts";
export {
  HttpClient,
  type HttpClientOptions,
  type HttpRequestOptions,
  type RunChanges,
  type RunDetail,
  type SessionListing,
} from "./http.ts";
export { HttpError } from "./http-stream.ts";
export type { Activity, SessionView, WatchOptions } from "./http-watch.ts";
export { type LineTransport, RpcConnection, RpcError } from "./rpc.ts";
export { RunClient } from "./run-client.ts";
export type { PickerOption, SlashCommand, SlashContext, SlashResult } from "./slash/command.ts";
export { attemptsIn, parseGoal } from "./slash/goal-flags.ts";
export { addKey, type Provider, providerText, signIn, withoutKey } from "./slash/providers.ts";
export { rewind } from "./slash/rewind.ts";
export { isQuit, isReserved, parseSlash, runSlash, slashCommands, usageOf } from "./slash/table.ts";
export { attemptLine, triesLines } from "./wording/attempts.ts";
export { approvalTitle, type CallTitle, callTitle, type NamedCall, summariseReads } from "./wording/call-titles.ts";
export { MODE_HELP, remarkOn } from "./wording/events.ts";
export { counted, duration, footer, goalFooter, inFull, routeText } from "./wording/figures.ts";
export { checkCounts, goalHeadline, goalNotes, goalProgress, goalSummary, trendText } from "./wording/goal.ts";
export { type FilePatch, filesOfPatch, patchTotals } from "./wording/patch.ts";
export {
  acceptanceText,
  discardText,
  fileNote,
  isMerged,
  reviewHeadline,
  reviewSections,
  reviewText,
} from "./wording/review.ts";
export { runAttempts, runChoices, runsText } from "./wording/runs.ts";
export { age, sessionChoices, sessionsText } from "./wording/sessions.ts";
export { callSubject, type EventOf, type ResultSummary, rulesText, summariseResult } from "./wording/tool-calls.ts";
export { failureLines, reversalText } from "./wording/undo.ts";
