export interface FileChange {
  /** Absolute. */
  path: string;
  /** `unsaved`: it may differ, but one of the snapshots has no copy, as of something too large. May be a folder. */
  change: "added" | "changed" | "deleted" | "unsaved";
}

/** Saved states of the workspace's files. Every method throws, with a message for the user, if it cannot be done. */
export interface Snapshots {
  /** The project's folder. The log names the files under it by relative paths, so that the project can be moved. */
  readonly root?: string;
  /** Saves the workspace, and whatever else the snapshots `like` cover. `notices` name the limits that applied. */
  take(like?: readonly string[]): Promise<{ id: string; notices: string[] }>;
  /**
   * Makes the snapshot `id` cover a file that is about to be written, though it be in a cache or outside the workspace.
   * `path` is where a write really lands, past any links; `added` says that the snapshot did not cover it before.
   */
  include(id: string, path: string): Promise<{ path: string; added: boolean; notices: string[] }>;
  /** Sorted by path. With `paths`, only those are compared, and one that either side does not cover is `unsaved`. */
  changes(from: string, to: string, paths?: readonly string[]): Promise<FileChange[]>;
  /** A unified diff of all the changes, or of those to `paths`. */
  patch(from: string, to: string, paths?: readonly string[]): Promise<string>;
  /** Puts `paths` back as the snapshot has them, deleting those that were not there. Returns the ones that failed. */
  restore(id: string, paths: readonly string[]): Promise<{ path: string; reason: string }[]>;
}

/** A file or folder of which there is no copy. */
export interface Gap {
  /** A real path. */
  path: string;
  reason: string;
}

/** What undo could not bring back just now, so that a policy can keep it from being written unasked. */
export interface Coverage {
  gaps(): readonly Gap[];
  /** Whether this one file has a copy, though it lies in a gap. */
  isSaved(path: string): boolean;
  /** @internal A file that gets an empty line once the commands of a killed pi2 have ended, which tells undo when that was. */
  activityFile?(): string | undefined;
}
