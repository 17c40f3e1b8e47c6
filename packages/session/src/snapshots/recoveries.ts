// Versions of files that an undo would otherwise have made hard to get at.
import { readlinkSync, realpathSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { objectOf, objectOfFile } from "./copies.ts";
import { raw, statOf } from "./disk.ts";
import type { Recovered, RecoverOptions, RecoveryInfo } from "./git-snapshots.ts";
import type { Layout } from "./layout.ts";
import { type Manifest, readManifest, type SavedFile, table, within, writeJson } from "./manifest.ts";
import { restoreFiles } from "./restore.ts";
import type { Stores } from "./scan.ts";
import type { SnapshotStore } from "./snapshot-store.ts";
import { View } from "./view.ts";

/** Sets these manifests apart from the snapshots, so that they are found without reading those. */
const RECOVERY_PREFIX = "kept-";

export class Recoveries {
  readonly #store: SnapshotStore;

  constructor(store: SnapshotStore) {
    this.#store = store;
  }

  /**
   * Keeps files for `recover`, adding to what `id` holds already. `replacing` are the versions that take their place.
   * Resolves to whether `id` holds anything.
   */
  keep(id: string, label: string, files: ReadonlyMap<string, SavedFile>, replacing?: ReadonlyMap<string, SavedFile>) {
    const { workspace, stores } = this.#store;
    return this.#store.locked(async () => {
      const file = this.#store.pathOf(RECOVERY_PREFIX + id);
      const earlier = readManifest(file);
      const [extras, left] = [table(earlier?.extras), table(earlier?.recovery?.left)];
      for (const [path, saved] of files) extras[workspace.nameOf(path)] = saved;
      for (const [path, { object }] of replacing ?? []) left[workspace.nameOf(path)] = object;
      await requireStored([...files.values()], stores);
      if (files.size > 0) writeJson(file, { time: Date.now(), roots: {}, extras, recovery: { label, left } });
      return files.size > 0 || earlier !== undefined;
    });
  }

  list(): RecoveryInfo[] {
    const { layout } = this.#store;
    return layout.isNewer ? [] : recoveriesIn(layout).map(({ manifest: _, ...info }) => info);
  }

  async recover(id: string, options: RecoverOptions): Promise<Recovered | undefined> {
    const { layout, workspace, stores } = this.#store;
    const manifest = recoveriesIn(layout).find((one) => one.id === id)?.manifest;
    const { project } = workspace;
    return manifest && this.#store.withScratch((scratch) => recover(manifest, options, { project, scratch }, stores));
  }
}

/** Those of all sessions, newest first. */
function recoveriesIn(layout: Layout): (RecoveryInfo & { manifest: Manifest })[] {
  const found = layout.manifests().flatMap((path) => {
    const name = basename(path, ".json");
    const manifest = name.startsWith(RECOVERY_PREFIX) ? readManifest(path) : undefined;
    if (!manifest?.recovery) return [];
    const [time, files] = [new Date(manifest.time).toISOString(), Object.keys(manifest.extras).length];
    return { id: name.slice(RECOVERY_PREFIX.length), label: manifest.recovery.label, time, files, manifest };
  });
  // A fork has those of its original.
  return [...new Map(found.map((one) => [one.id, one])).values()].sort((a, b) => b.manifest.time - a.manifest.time);
}

/** Throws unless the store really has each file's content. */
async function requireStored(files: readonly SavedFile[], { git, copies }: Stores): Promise<void> {
  const input = files.flatMap(({ object }) => (copies.has(object) ? [] : `${object}\n`)).join("");
  if (input && /missing$/m.test(await git.text(["cat-file", "--batch-check"], { input })))
    throw new Error(
      `the checkpoints lack some of their files. To start them afresh, delete ${resolve(git.folder, "..")}`,
    );
}

/** Writes the files back. Only one that is absent, or still as the undo left it, is written. */
async function recover(
  manifest: Manifest,
  { folder, dryRun }: RecoverOptions,
  { project, scratch }: { project: string; scratch: string },
  stores: Stores,
): Promise<Recovered> {
  if (folder && !dryRun) await mkdir(folder, { recursive: true, mode: 0o700 });
  const target = folder && (statOf(folder) ? realpathSync(folder) : folder);
  const placeOf = (path: string) => (target ? join(target, within(project, path) ?? path) : path);
  const paths: string[] = [];
  const leftAlone: Recovered["leftAlone"] = [];
  for (const [name, file] of Object.entries(manifest.extras)) {
    const path = resolve(project, name);
    const present = await contentAt(placeOf(path));
    if (!file || present === file.object) continue;
    if (present === null || (!folder && present === manifest.recovery?.left[name])) paths.push(path);
    else leftAlone.push({ path: placeOf(path), reason: "another version is there" });
  }
  const view = await View.open(manifest, paths, project, stores.git);
  const failures = dryRun ? [] : await restoreFiles({ view, paths, placeOf }, stores, scratch);
  const missed = new Set(failures.map(({ path }) => path));
  return {
    files: paths.map(placeOf).filter((path) => !missed.has(path)),
    leftAlone: [
      ...leftAlone,
      ...failures.filter(({ isObstacle }) => isObstacle).map(({ path, reason }) => ({ path, reason })),
    ],
    failed: failures.filter(({ isObstacle }) => !isObstacle).map(({ path, reason }) => ({ path, reason })),
  };
}

/** Null if there is no file. */
async function contentAt(path: string): Promise<string | null> {
  const stats = statOf(path);
  if (stats?.isSymbolicLink()) return objectOf(readlinkSync(raw(path), "buffer"));
  return stats?.isFile() ? objectOfFile(path).catch(() => "unreadable") : null;
}
