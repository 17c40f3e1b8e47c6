import { mkdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { FileChange, Gap } from "@pi2/agent-core";
import { orNothing } from "@pi2/ai/internal";
import { shortList } from "@pi2/ai/text";
import { contentsOf } from "../folders.ts";
import { randomId } from "../names.ts";
import { type Comparison, compare, patchOf } from "./compare.ts";
import { Copies } from "./copies.ts";
import { statOf, writeTarget } from "./disk.ts";
import { Git } from "./git.ts";
import type { RestoreFailure, SnapshotLimits, SnapshotOptions } from "./git-snapshots.ts";
import { changedSettings, type HistoryJob, restoreHistory } from "./history/restore.ts";
import { ignoredAmong } from "./ignored.ts";
import { InterimVersions } from "./interim.ts";
import { dropCheckpoints, Layout } from "./layout.ts";
import { type Manifest, readManifest, type SavedFile, within, writeJson } from "./manifest.ts";
import { foldersWithOtherModes } from "./modes.ts";
import { type Move, movedCaches, noteMoves } from "./moved-caches.ts";
import { enforceCap, pruneIfDue } from "./prune.ts";
import { Recoveries } from "./recoveries.ts";
import { type Restoration, restoreFiles } from "./restore.ts";
import type { Stores } from "./scan.ts";
import { View } from "./view.ts";
import type { Watcher } from "./watcher.ts";
import { Workspace } from "./workspace.ts";

const LIMITS: SnapshotLimits = {
  storeBytes: 10 * 1024 ** 3,
  fileBytes: Number.POSITIVE_INFINITY,
  newFiles: 250_000,
  keepDays: 30,
};

/** The snapshot has been pruned, so a retry would not help. */
export class SnapshotGone extends Error {}

/**
 * One session's view of its project's store. A snapshot is a small manifest that names git trees and copies, and adds
 * what git does not keep.
 */
export class SnapshotStore {
  readonly recoveries: Recoveries;
  readonly options: SnapshotOptions;
  readonly limits: SnapshotLimits;
  readonly layout: Layout;
  readonly stores: Stores;
  readonly workspace: Workspace;
  readonly #held: ReadonlySet<string>;

  constructor(options: SnapshotOptions, held: ReadonlySet<string>) {
    this.options = { ...options, folder: resolve(options.folder) };
    this.limits = { ...LIMITS, ...options.limits };
    this.layout = Layout.of(this.options.folder, options.project ?? options.roots[0]);
    this.stores = { git: new Git(this.layout.git, options.env.PATH), copies: new Copies(this.layout.copies) };
    this.workspace = new Workspace(this.options, this.limits, this.layout, this.stores);
    this.recoveries = new Recoveries(this);
    this.#held = held;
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

  /** For the turn that began with the snapshot `id`. It lies among the manifests, so that it goes when they do. */
  activityFile(id: string): string {
    return this.pathOf(id).replace(/json$/, "activity");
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

  async take(like: readonly string[] = []): Promise<{ id: string; notices: string[]; gaps: Gap[] }> {
    const id = randomId();
    const { git, copies } = this.stores;
    const gaps = await this.locked(async () => {
      const models = like.flatMap((other) => readManifest(this.pathOf(other)) ?? []);
      const { manifest, gaps, bytes } = await this.workspace.save(models);
      writeJson(this.pathOf(id), manifest);
      const added = bytes + copies.added + (statOf(this.pathOf(id))?.size ?? 0);
      copies.added = 0;
      const needed = [id, ...like].map((one) => this.pathOf(one));
      const held = [...this.#held].map((one) => this.pathOf(one));
      // Failing to tidy up is no reason to lose a snapshot.
      await enforceCap(this.layout, git, {
        maxBytes: this.limits.storeBytes,
        added,
        needed,
        held,
      }).catch(() => {});
      return gaps;
    });
    // Not before a turn's first write, when the model is waiting.
    const { folder, env } = this.options;
    if (like.length > 0) await pruneIfDue(folder, this.limits.keepDays, env.PATH).catch(() => {});
    return { id, notices: noticesOf(gaps), gaps };
  }

  /** A snapshot of only the repositories that the snapshot `like` has. It runs no git, so a command may go on. */
  takeHistory(like: string): Promise<{ id: string; notices: string[] }> {
    return this.locked(async () => {
      const id = randomId();
      writeJson(this.pathOf(id), await this.workspace.saveHistory(this.read(like)));
      return { id, notices: [] };
    });
  }

  include(id: string, given: string) {
    return this.locked(async () => {
      const path = writeTarget(given);
      const manifest = this.read(id);
      const name = this.workspace.nameOf(path);
      const added = await this.workspace.add(manifest, name);
      writeJson(this.pathOf(id), { ...manifest, writes: { ...manifest.writes, [name]: Date.now() } });
      return { path, added, notices: [] };
    });
  }

  /** Makes the snapshot cover those of `paths` that it can, as they are now. */
  extend(id: string, paths: readonly string[]): Promise<void> {
    return this.locked(async () => {
      const manifest = this.read(id);
      for (const path of paths) await this.workspace.add(manifest, this.workspace.nameOf(path)).catch(() => {});
      writeJson(this.pathOf(id), manifest);
    });
  }

  /** By absolute path. */
  cachesIn(id: string): string[] {
    const { workspace } = this;
    return Object.entries(this.read(id).roots).flatMap(([root, { tree, unsaved }]) =>
      Object.keys(tree ? unsaved : {})
        .filter((path) => unsaved[path] === "")
        .map((path) => resolve(workspace.project, root, path))
        .filter((path) => !workspace.isExcluded(path)),
    );
  }

  /** The git folders that the snapshot has. */
  repositoriesIn(id: string): string[] {
    return Object.entries(this.read(id).roots).flatMap(([root, { repositories = {} }]) =>
      Object.keys(repositories).map((name) => resolve(this.workspace.project, root, name)),
    );
  }

  /** The caches that the snapshot `target` has elsewhere than `source`. `removed` are files that only `source` has. */
  movedCaches(target: string, source: string, removed: readonly string[]): Move[] {
    return movedCaches(this.read(target), this.read(source), removed, this.workspace.project);
  }

  noteMoves(now: string, moves: readonly Move[]): Promise<void> {
    return this.locked(async () => {
      const manifest = this.read(now);
      noteMoves(manifest, moves, this.workspace.project);
      writeJson(this.pathOf(now), manifest);
    });
  }

  /** The folders that are there now, and whose permissions differ between two snapshots. */
  chmodded(from: string, to: string): string[] {
    const folders = foldersWithOtherModes(this.read(from), this.read(to), this.workspace.project);
    return folders.filter((path) => statOf(path)?.isDirectory());
  }

  /** Those of `folders` that still have the permissions of the snapshot `since`, and that `target` has with others. */
  async chmodsFor(target: string, since: string, folders: readonly string[] = []): Promise<string[]> {
    const [wanted, left] = await Promise.all([this.view(target, folders), this.view(since, [])]);
    return folders.filter((path) => {
      const stats = statOf(path);
      const mode = stats?.isDirectory() && stats.mode & 0o7777;
      return wanted.hasFolder(path) && mode === left.folderMode(path) && mode !== wanted.folderMode(path);
    });
  }

  watchers(): Watcher[] {
    return this.workspace.watchers();
  }

  interim(before: string): InterimVersions {
    return new InterimVersions(this, before);
  }

  /** What the file tools of other sessions have written since a snapshot. */
  writtenByOthers(since: string): Set<string> {
    const { time } = this.read(since);
    const isRecent = (path: string) => (statOf(path)?.mtimeMs ?? 0) >= time - 2000;
    const own = this.layout.manifestsOf(this.options.owner);
    const others = contentsOf(this.layout.owners).filter((folder) => folder !== own && isRecent(folder));
    // A fork has copies of ours.
    const manifests = others.flatMap(contentsOf).filter((path) => isRecent(path) && !statOf(join(own, basename(path))));
    const writes = manifests.flatMap((path) => Object.entries(readManifest(path)?.writes ?? {}));
    return new Set(writes.filter(([, at]) => at >= time).map(([name]) => resolve(this.workspace.project, name)));
  }

  changes(from: string, to: string, paths?: readonly string[]): Promise<FileChange[]> {
    return this.locked(async () => (await this.#compare(from, to, paths)).changes);
  }

  patch(from: string, to: string, paths?: readonly string[]): Promise<string> {
    return this.withScratch(async (scratch) =>
      patchOf(await this.#compare(from, to, paths), this.workspace.project, this.stores, scratch),
    );
  }

  ignored(paths: readonly string[]): Promise<string[]> {
    return this.withScratch((scratch) => ignoredAmong(paths, this.root, this.stores.git, scratch));
  }

  restore(id: string, paths: readonly string[], { now, since, settled = [], moves = [], chmods }: RestoreOptions = {}) {
    return this.withScratch(async (scratch): Promise<RestoreFailure[]> => {
      const [old, later] = [new Set(this.#emptyFolders(id)), new Set(this.#emptyFolders(since ?? id))];
      const folders = [...old, ...later].filter((path) => old.has(path) !== later.has(path));
      const view = await this.view(id, [
        ...paths,
        ...settled,
        ...folders,
        ...moves.flatMap(({ from, to }) => [from, to]),
      ]);
      const savedAt = now === undefined ? undefined : this.read(now).time;
      return restoreFiles({ view, paths, settled, folders, chmods, moves, savedAt }, this.stores, scratch);
    });
  }

  has(id: string): boolean {
    return orNothing(() => this.read(id)) !== undefined;
  }

  restoreHistory(
    ids: Record<"before" | "after" | "now", string>,
    options: Pick<HistoryJob, "dryRun" | "killedAt" | "files">,
  ) {
    return this.withScratch(async (scratch) => {
      const manifests = {
        before: this.read(ids.before),
        after: this.read(ids.after),
        now: this.read(ids.now),
      };
      const job = { ...manifests, project: this.workspace.project, root: this.root, ...options };
      return restoreHistory(job, this.stores, scratch);
    });
  }

  extract(id: string, paths: readonly string[], folder: string): Promise<void> {
    const target = writeTarget(folder);
    const placeOf = (path: string) => join(target, within(this.root, path) ?? path);
    return this.withScratch(async (scratch) => {
      const view = await this.view(id, paths);
      const saved = paths.filter((path) => view.at(path));
      const [failure] = await restoreFiles({ view, paths: saved, placeOf }, this.stores, scratch);
      if (failure) throw new Error(`${failure.path} could not be written: ${failure.reason}`);
    });
  }

  /** What the snapshot has at each of `paths` that was a file. With `first`, from before the user's edits in mid-turn. */
  filesIn(id: string, paths: readonly string[], { first = false } = {}): Promise<Map<string, SavedFile>> {
    return this.locked(async () => {
      const manifest = this.read(id);
      const view = await this.view(id, paths);
      const original = first
        ? await View.open({ ...manifest, extras: {} }, paths, this.workspace.project, this.stores.git)
        : view;
      const files = new Map<string, SavedFile>();
      for (const path of paths) {
        const file = original.at(path) === undefined ? view.at(path) : original.at(path);
        if (file) files.set(path, file);
      }
      return files;
    });
  }

  /** Makes in `file` the changes that lead from `base` to `other`. Resolves to false if they conflict with its own. */
  mergeFile(file: string, base: string, other: string): Promise<boolean> {
    return this.stores.git.run(["merge-file", "--quiet", file, base, other]).then(
      () => true,
      () => false,
    );
  }

  changedSettings(before: string, after: string) {
    return changedSettings(this.read(before), this.read(after), this.workspace.project, this.stores.copies);
  }

  discard(): Promise<void> {
    const { folder, roots, project = roots[0], owner } = this.options;
    return dropCheckpoints(folder, project, owner);
  }

  #emptyFolders(id: string): string[] {
    return Object.entries(this.read(id).roots).flatMap(([root, { emptyFolders = {} }]) =>
      Object.keys(emptyFolders).map((path) => resolve(this.workspace.project, root, path)),
    );
  }

  #compare(from: string, to: string, paths?: readonly string[]): Promise<Comparison> {
    return compare([this.read(from), this.read(to)], paths, this.workspace.project, this.stores.git);
  }
}

interface RestoreOptions extends Pick<Restoration, "settled" | "moves" | "chmods"> {
  /** The snapshot that has the files which are replaced. */
  now?: string;
  /** The empty folders that came or went between the restored snapshot and this one are restored too. */
  since?: string;
}

export function noticesOf(gaps: readonly Gap[]): string[] {
  return [...new Set(gaps.map(({ reason }) => reason))].map((reason) => {
    const paths = gaps.filter((gap) => gap.reason === reason).map(({ path }) => path);
    return `Undo has no copy of ${shortList(paths)}: ${reason}.`;
  });
}
