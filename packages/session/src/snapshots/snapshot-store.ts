import { basename, join, resolve } from "node:path";
import type { FileChange, Gap } from "@pi2/agent-core";
import { orNothing } from "@pi2/ai/internal";
import { contentsOf } from "../folders.ts";
import { randomId } from "../names.ts";
import { shortList } from "../short-list.ts";
import { type Comparison, compare } from "./compare.ts";
import { statOf, writeTarget } from "./disk.ts";
import type { RestoreFailure, SnapshotOptions } from "./git-snapshots.ts";
import { changedSettings, restoreHistory } from "./history/restore.ts";
import { ignoredAmong } from "./ignored.ts";
import { InterimVersions } from "./interim.ts";
import { dropCheckpoints } from "./layout.ts";
import { readManifest, type SavedFile, within, writeJson } from "./manifest.ts";
import { type Move, movedCaches, noteMoves } from "./moved-caches.ts";
import { patchOf } from "./patch.ts";
import { enforceCap, pruneIfDue } from "./prune.ts";
import { Recoveries } from "./recoveries.ts";
import { type Restoration, restoreFiles } from "./restore.ts";
import { StoreAccess } from "./store-access.ts";
import { View } from "./view.ts";
import type { Watcher } from "./watcher.ts";

/** A snapshot is a small manifest that names git trees and copies, and adds what git does not keep. */
export class SnapshotStore {
  readonly recoveries: Recoveries;
  readonly #access: StoreAccess;
  readonly #held: ReadonlySet<string>;

  constructor(options: SnapshotOptions, held: ReadonlySet<string>) {
    this.#access = new StoreAccess(options);
    this.recoveries = new Recoveries(this.#access);
    this.#held = held;
  }

  async take(like: readonly string[] = []): Promise<{ id: string; notices: string[]; gaps: Gap[] }> {
    const id = randomId();
    const { git, copies } = this.#access.stores;
    const gaps = await this.#access.locked(async () => {
      const models = like.flatMap((other) => readManifest(this.#access.pathOf(other)) ?? []);
      const { manifest, gaps, bytes } = await this.#access.workspace.save(models);
      writeJson(this.#access.pathOf(id), manifest);
      const added = bytes + copies.added + (statOf(this.#access.pathOf(id))?.size ?? 0);
      copies.added = 0;
      const needed = [id, ...like].map((one) => this.#access.pathOf(one));
      const held = [...this.#held].map((one) => this.#access.pathOf(one));
      // Failing to tidy up is no reason to lose a snapshot.
      await enforceCap(this.#access.layout, git, {
        maxBytes: this.#access.limits.storeBytes,
        added,
        needed,
        held,
      }).catch(() => {});
      return gaps;
    });
    // Not before a turn's first write, when the model is waiting.
    const { folder, env } = this.#access.options;
    if (like.length > 0) await pruneIfDue(folder, this.#access.limits.keepDays, env.PATH).catch(() => {});
    return { id, notices: noticesOf(gaps), gaps };
  }

  include(id: string, given: string) {
    return this.#access.locked(async () => {
      const path = writeTarget(given);
      const manifest = this.#access.read(id);
      const name = this.#access.workspace.nameOf(path);
      const added = await this.#access.workspace.add(manifest, name);
      writeJson(this.#access.pathOf(id), { ...manifest, writes: { ...manifest.writes, [name]: Date.now() } });
      return { path, added, notices: [] };
    });
  }

  /** Makes the snapshot cover those of `paths` that it can, as they are now. */
  extend(id: string, paths: readonly string[]): Promise<void> {
    return this.#access.locked(async () => {
      const manifest = this.#access.read(id);
      for (const path of paths)
        await this.#access.workspace.add(manifest, this.#access.workspace.nameOf(path)).catch(() => {});
      writeJson(this.#access.pathOf(id), manifest);
    });
  }

  /** By absolute path. */
  cachesIn(id: string): string[] {
    const { workspace } = this.#access;
    return Object.entries(this.#access.read(id).roots).flatMap(([root, { tree, unsaved }]) =>
      Object.keys(tree ? unsaved : {})
        .filter((path) => unsaved[path] === "")
        .map((path) => resolve(workspace.project, root, path))
        .filter((path) => !workspace.isExcluded(path)),
    );
  }

  /** The caches that the snapshot `target` has elsewhere than `source`. `removed` are files that only `source` has. */
  movedCaches(target: string, source: string, removed: readonly string[]): Move[] {
    return movedCaches(this.#access.read(target), this.#access.read(source), removed, this.#access.workspace.project);
  }

  noteMoves(now: string, moves: readonly Move[]): Promise<void> {
    return this.#access.locked(async () => {
      const manifest = this.#access.read(now);
      noteMoves(manifest, moves, this.#access.workspace.project);
      writeJson(this.#access.pathOf(now), manifest);
    });
  }

  watchers(): Watcher[] {
    return this.#access.workspace.watchers();
  }

  interim(before: string): InterimVersions {
    return new InterimVersions(this.#access, before);
  }

  /** What the file tools of other sessions have written since a snapshot. */
  writtenByOthers(since: string): Set<string> {
    const { time } = this.#access.read(since);
    const isRecent = (path: string) => (statOf(path)?.mtimeMs ?? 0) >= time - 2000;
    const own = this.#access.layout.manifestsOf(this.#access.options.owner);
    const others = contentsOf(this.#access.layout.owners).filter((folder) => folder !== own && isRecent(folder));
    // A fork has copies of ours.
    const manifests = others.flatMap(contentsOf).filter((path) => isRecent(path) && !statOf(join(own, basename(path))));
    const writes = manifests.flatMap((path) => Object.entries(readManifest(path)?.writes ?? {}));
    return new Set(
      writes.filter(([, at]) => at >= time).map(([name]) => resolve(this.#access.workspace.project, name)),
    );
  }

  changes(from: string, to: string, paths?: readonly string[]): Promise<FileChange[]> {
    return this.#access.locked(async () => (await this.#compare(from, to, paths)).changes);
  }

  patch(from: string, to: string, paths?: readonly string[]): Promise<string> {
    return this.#access.withScratch(async (scratch) =>
      patchOf(await this.#compare(from, to, paths), this.#access.workspace.project, this.#access.stores, scratch),
    );
  }

  ignored(paths: readonly string[]): Promise<string[]> {
    return this.#access.withScratch((scratch) =>
      ignoredAmong(paths, this.#access.root, this.#access.stores.git, scratch),
    );
  }

  restore(id: string, paths: readonly string[], { now, since, settled = [], moves = [] }: RestoreOptions = {}) {
    return this.#access.withScratch(async (scratch): Promise<RestoreFailure[]> => {
      const [old, later] = [new Set(this.#emptyFolders(id)), new Set(this.#emptyFolders(since ?? id))];
      const folders = [...old, ...later].filter((path) => old.has(path) !== later.has(path));
      const view = await this.#access.view(id, [
        ...paths,
        ...settled,
        ...folders,
        ...moves.flatMap(({ from, to }) => [from, to]),
      ]);
      const savedAt = now === undefined ? undefined : this.#access.read(now).time;
      return restoreFiles({ view, paths, settled, folders, moves, savedAt }, this.#access.stores, scratch);
    });
  }

  has(id: string): boolean {
    return orNothing(() => this.#access.read(id)) !== undefined;
  }

  restoreHistory(ids: Record<"before" | "after" | "now", string>, dryRun: boolean) {
    return this.#access.withScratch(async (scratch) => {
      const manifests = {
        before: this.#access.read(ids.before),
        after: this.#access.read(ids.after),
        now: this.#access.read(ids.now),
      };
      const job = { ...manifests, project: this.#access.workspace.project, root: this.#access.root, dryRun };
      return restoreHistory(job, this.#access.stores, scratch);
    });
  }

  extract(id: string, paths: readonly string[], folder: string): Promise<void> {
    const target = writeTarget(folder);
    const placeOf = (path: string) => join(target, within(this.#access.root, path) ?? path);
    return this.#access.withScratch(async (scratch) => {
      const view = await this.#access.view(id, paths);
      const saved = paths.filter((path) => view.at(path));
      const [failure] = await restoreFiles({ view, paths: saved, placeOf }, this.#access.stores, scratch);
      if (failure) throw new Error(`${failure.path} could not be written: ${failure.reason}`);
    });
  }

  /** What the snapshot has at each of `paths` that was a file. With `first`, from before the user's edits in mid-turn. */
  filesIn(id: string, paths: readonly string[], { first = false } = {}): Promise<Map<string, SavedFile>> {
    return this.#access.locked(async () => {
      const manifest = this.#access.read(id);
      const view = await this.#access.view(id, paths);
      const original = first
        ? await View.open({ ...manifest, extras: {} }, paths, this.#access.workspace.project, this.#access.stores.git)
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
    return this.#access.stores.git.run(["merge-file", "--quiet", file, base, other]).then(
      () => true,
      () => false,
    );
  }

  changedSettings(before: string, after: string) {
    return changedSettings(
      this.#access.read(before),
      this.#access.read(after),
      this.#access.workspace.project,
      this.#access.stores.copies,
    );
  }

  discard(): Promise<void> {
    const { folder, roots, project = roots[0], owner } = this.#access.options;
    return dropCheckpoints(folder, project, owner);
  }

  #emptyFolders(id: string): string[] {
    return Object.entries(this.#access.read(id).roots).flatMap(([root, { emptyFolders = {} }]) =>
      Object.keys(emptyFolders).map((path) => resolve(this.#access.workspace.project, root, path)),
    );
  }

  #compare(from: string, to: string, paths?: readonly string[]): Promise<Comparison> {
    return compare(
      [this.#access.read(from), this.#access.read(to)],
      paths,
      this.#access.workspace.project,
      this.#access.stores.git,
    );
  }
}

interface RestoreOptions extends Pick<Restoration, "settled" | "moves"> {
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
