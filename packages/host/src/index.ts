export { isExclusive, modeNeededFor, withinCeiling } from "./command-terms.ts";
export type { NumberedEvent } from "./event-log.ts";
export { HostError, type HostErrorKind } from "./host-error.ts";
export { LiveSession } from "./live-session.ts";
export type { Client, LiveSessionOptions, RequestOptions, Run, Snapshot, SnapshotOptions } from "./options.ts";
export type { Question } from "./questions.ts";
