export type { Spend } from "./digest.ts";
export type { TrajectoryOptions } from "./export/atif.ts";
export type { ExportFormat } from "./export/export.ts";
export { SessionError } from "./format.ts";
export type { SessionJournal } from "./journal.ts";
export type { SessionInfo } from "./listing.ts";
export type { Point } from "./points.ts";
export type { OpenSession } from "./resume.ts";
export {
  type GitSnapshots,
  gitSnapshots,
  type Recovered,
  type RecoverOptions,
  type RecoveryInfo,
  type SnapshotLimits,
  type SnapshotOptions,
} from "./snapshots/git-snapshots.ts";
export { SessionStore, type StoreOptions } from "./store.ts";
export { diff, redo, rewind, undo } from "./undo/commands.ts";
export type { DiffScope } from "./undo/diff.ts";
export { type CheckpointOptions, checkpointHooks } from "./undo/hooks.ts";
export type { Diff, Reversal, Rewind, RewindOptions, TurnFile, UndoOptions } from "./undo/results.ts";
