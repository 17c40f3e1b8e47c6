export { isExclusive, modeNeededFor, withinCeiling } from "./command-terms.ts";
export type { NumberedEvent } from "./event-log.ts";
export { HostError, type HostErrorKind } from "./host-error.ts";
export {
  type Client,
  LiveSession,
  type LiveSessionOptions,
  type RequestOptions,
  type Run,
  type Snapshot,
  type SnapshotOptions,
} from "./live-session.ts";
export type { Question } from "./questions.ts";
