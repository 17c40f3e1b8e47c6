import type { Coverage, Gap, Snapshots } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import type { SnapshotStore } from "./snapshot-store.ts";

export interface SnapshotOptions {
  /** Holds the checkpoints of all projects. */
  folder: string;
  /** The workspace, by real paths. The first is the project. */
  roots: readonly [string, ...string[]];
  /** @internal The project of the session, if that is a folder above the first root. */
  project?: string;
  /** The id of the session that the snapshots belong to, and are removed with. */
  owner: string;
  /** Only `PATH` is used, to find git, and `HOME`, which is never saved whole. */
  env: Readonly<Record<string, string | undefined>>;
  /** Files and folders that are never saved, such as those that hold keys. `folder` is always one. */
  exclude?: readonly string[];
  limits?: Partial<SnapshotLimits>;
}

export interface SnapshotLimits {
  /** For one project. The oldest snapshots go first, and each may hold half of this. */
  storeBytes: number;
  fileBytes: number;
  /** What one snapshot may add, for each root. */
  newFiles: number;
  keepDays: number;
  /** How many folders of a root a turn watches for the user's edits, before it scans instead. */
  watches?: number;
}

/** @internal */
export interface RestoreFailure {
  path: string;
  reason: string;
  /** Something of the user's is in the way, so trying again would not help. */
  isObstacle: boolean;
}

/** Versions of files that an undo has kept. */
export interface RecoveryInfo {
  id: string;
  label: string;
  /** When the files were kept. */
  time: string;
  files: number;
}

export interface RecoverOptions {
  /** Gets the files, in place of the workspace. */
  folder?: string;
  dryRun?: boolean;
}

export interface Recovered {
  /** Absolute. */
  files: string[];
  leftAlone: { path: string; reason: string }[];
  failed: { path: string; reason: string }[];
}

export interface GitSnapshots extends Snapshots {
  /** What the last snapshot lacks. Give it to `createTools`, so that nothing there is written unasked. */
  readonly coverage: Coverage;
  /** Writes the snapshot's version of each of `paths` under `folder`, at its path from the project's root. */
  extract(id: string, paths: readonly string[], folder: string): Promise<void>;
  /** Those of `paths` that git ignores. */
  ignored(paths: readonly string[]): Promise<string[]>;
  /** When the store is full, this snapshot goes after all others. */
  hold(id: string): void;
  /** What undo has kept, in any session of the project, newest first. */
  recoveries(): Promise<RecoveryInfo[]>;
  /** Writes one of those back, over no later work. Undefined if there is none with this id. */
  recover(id: string, options?: RecoverOptions): Promise<Recovered | undefined>;
  /** Deletes those that were taken, for a session that is not kept. */
  discard(): Promise<void>;
  /** @internal What has changed since the last snapshot, and could not be saved again. */
  setLaterGaps(gaps: readonly Gap[]): void;
  /** @internal Names the file of the turn that is running, for `coverage`. */
  setActivityFile(path: string): void;
  /** @internal For what only undo needs. */
  store(): Promise<SnapshotStore>;
}

/** Snapshots in a private store. Nothing is loaded, run or written until one is asked for. */
export function gitSnapshots(options: SnapshotOptions): GitSnapshots {
  let loading: Promise<SnapshotStore> | undefined;
  const held = new Set<string>();
  const store = () => {
    loading ??= import("./snapshot-store.ts").then(({ SnapshotStore }) => new SnapshotStore(options, held));
    return loading;
  };
  let gaps: readonly Gap[] = [];
  let later: readonly Gap[] = [];
  let activityFile: string | undefined;
  const included = new Set<string>();
  const failure = (error: unknown) => `the checkpoint failed: ${messageOf(error).replace(/\.$/, "")}`;

  return {
    root: options.project ?? options.roots[0],
    coverage: {
      gaps: () => [...gaps, ...later],
      isSaved: (path) => included.has(path) && !later.some((gap) => `${path}/`.startsWith(`${gap.path}/`)),
      activityFile: () => activityFile,
    },
    setActivityFile(path) {
      activityFile = path;
    },
    setLaterGaps(found) {
      later = found;
    },
    async take(like) {
      included.clear();
      later = [];
      try {
        const { gaps: found, ...taken } = await (await store()).take(like);
        gaps = found;
        return taken;
      } catch (error) {
        gaps = options.roots.map((path) => ({ path, reason: failure(error) }));
        throw error;
      }
    },
    async include(id, path) {
      try {
        const saved = await (await store()).include(id, path);
        included.add(saved.path);
        return saved;
      } catch (error) {
        gaps = [...gaps, { path: (await import("./disk.ts")).writeTarget(path), reason: failure(error) }];
        throw error;
      }
    },
    changes: async (from, to, paths) => (await store()).changes(from, to, paths),
    patch: async (from, to, paths) => (await store()).patch(from, to, paths),
    restore: async (id, paths) =>
      (await (await store()).restore(id, paths)).map(({ path, reason }) => ({ path, reason })),
    extract: async (id, paths, folder) => (await store()).extract(id, paths, folder),
    ignored: async (paths) => (await store()).ignored(paths),
    hold: (id) => void held.add(id),
    recoveries: async () => (await store()).recoveries.list(),
    recover: async (id, options = {}) => (await store()).recoveries.recover(id, options),
    discard: async () => (await loading)?.discard(),
    store,
  };
}
