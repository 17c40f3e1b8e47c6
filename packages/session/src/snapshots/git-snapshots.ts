import type { Snapshots } from "@pi2/agent-core";
import type { SnapshotStore } from "./snapshot-store.ts";

export interface SnapshotOptions {
  /** Holds the checkpoints of all projects. */
  folder: string;
  /** The workspace, by real paths. The first is the project. */
  roots: readonly [string, ...string[]];
  /** The id of the session that the snapshots belong to, and are removed with. */
  owner: string;
  /** Only `PATH` is used, to find git, and `HOME`, which is never saved whole. */
  env: Readonly<Record<string, string | undefined>>;
  /** Files and folders that are never saved, such as those that hold keys. `folder` is always one. */
  exclude?: readonly string[];
  limits?: Partial<SnapshotLimits>;
}

export interface SnapshotLimits {
  fileBytes: number;
  /** What one snapshot may add, for each root. */
  newFiles: number;
  newBytes: number;
  keepDays: number;
}

export interface GitSnapshots extends Snapshots {
  /** Writes the snapshot's version of each of `paths` under `folder`, at its path from the project's root. */
  extract(id: string, paths: readonly string[], folder: string): Promise<void>;
  /** Deletes those that were taken, for a session that is not kept. */
  discard(): Promise<void>;
}

/** Snapshots in a private git object store. Nothing is loaded, run or written until one is asked for. */
export function gitSnapshots(options: SnapshotOptions): GitSnapshots {
  let loading: Promise<SnapshotStore> | undefined;
  const store = () => {
    loading ??= import("./snapshot-store.ts").then(({ SnapshotStore }) => new SnapshotStore(options));
    return loading;
  };
  return {
    root: options.roots[0],
    take: async (like) => (await store()).take(like),
    include: async (id, path) => (await store()).include(id, path),
    changes: async (from, to, paths) => (await store()).changes(from, to, paths),
    patch: async (from, to, paths) => (await store()).patch(from, to, paths),
    restore: async (id, paths) => (await store()).restore(id, paths),
    extract: async (id, paths, folder) => (await store()).extract(id, paths, folder),
    discard: async () => (await loading)?.discard(),
  };
}
