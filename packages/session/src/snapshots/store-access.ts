import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { randomId } from "../names.ts";
import { Copies } from "./copies.ts";
import { writeTarget } from "./disk.ts";
import { Git } from "./git.ts";
import type { SnapshotLimits, SnapshotOptions } from "./git-snapshots.ts";
import { Layout } from "./layout.ts";
import { type Manifest, readManifest } from "./manifest.ts";
import type { Stores } from "./scan.ts";
import { View } from "./view.ts";
import { Workspace } from "./workspace.ts";

const LIMITS: SnapshotLimits = {
  storeBytes: 10 * 1024 ** 3,
  fileBytes: Number.POSITIVE_INFINITY,
  newFiles: 250_000,
  keepDays: 30,
};

/** The snapshot has been pruned, so a retry would not help. */
export class SnapshotGone extends Error {}

/** One session's access to its project's store: the lock, the contents, and its own manifests. */
export class StoreAccess {
  readonly options: SnapshotOptions;
  readonly limits: SnapshotLimits;
  readonly layout: Layout;
  readonly stores: Stores;
  readonly workspace: Workspace;

  constructor(options: SnapshotOptions) {
    this.options = { ...options, folder: resolve(options.folder) };
    this.limits = { ...LIMITS, ...options.limits };
    this.layout = Layout.of(this.options.folder, options.project ?? options.roots[0]);
    this.stores = { git: new Git(this.layout.git, options.env.PATH), copies: new Copies(this.layout.copies) };
    this.workspace = new Workspace(this.options, this.limits, this.layout, this.stores);
  }

  get root(): string {
    return writeTarget(this.options.roots[0]);
  }

  locked<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.layout.locked(() => {
      this.layout.initialise();
      this.stores.git.initialise();
      return work();
    });
  }

  withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    const all = join(this.layout.store, "scratch");
    // The git of a killed pi2 may still be writing to its own.
    const clear = () => orNothing(() => rmSync(all, { recursive: true, force: true }));
    return this.locked(() => {
      const scratch = join(all, randomId());
      clear();
      mkdirSync(scratch, { recursive: true, mode: 0o700 });
      return work(scratch).finally(clear);
    });
  }

  pathOf(id: string): string {
    return join(this.layout.manifestsOf(this.options.owner), `${encodeURIComponent(id)}.json`);
  }

  read(id: string): Manifest {
    const manifest = readManifest(this.pathOf(id));
    if (manifest) return manifest;
    throw new SnapshotGone(
      `the checkpoint is over ${this.limits.keepDays} days old, made room for newer ones, or was made in another project`,
    );
  }

  view(id: string, paths: readonly string[]): Promise<View> {
    return View.open(this.read(id), paths, this.workspace.project, this.stores.git);
  }
}
