// Versions that files have between a turn's two snapshots, and that neither of those would see.
import { resolve } from "node:path";
import type { Gap } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { bulkOf, REASONS, usableSpace } from "./allowance.ts";
import { LARGE_BYTES, saveFile } from "./copies.ts";
import { placesTest, statOf } from "./disk.ts";
import { type InterimVersion, type Manifest, type SavedFile, table, writeJson } from "./manifest.ts";
import { openForWriting } from "./open-files.ts";
import type { SnapshotStore } from "./snapshot-store.ts";

/**
 * What one turn may add, as shares of the store: for the user's versions, and for those that may be a command's. Of the
 * latter, small and large files each have a share, so that build output does not take the room of source files.
 */
const USER_SHARE = 0.25;
const DOUBTFUL_SHARE = 0.025;
/** Where a command changes more files than this, its fullest folders are taken to be its own work. */
const MAX_DOUBTFUL_FILES = 1000;
/**
 * A file whose copies in one turn come to this is copied no more if it is some program's log or database: if it is open
 * for writing, or has had this many versions.
 */
const MAX_BYTES_OF_FILE = 64 * 1024 * 1024;
const MAX_VERSIONS_BY_HAND = 8;

type Origin = Pick<InterimVersion, "byUser" | "midCall">;

const isSame = (one?: SavedFile | null, other?: SavedFile | null) =>
  one?.object === other?.object && one?.mode === other?.mode;

const sizeOf = (path: string) => statOf(path)?.size ?? 0;

/** The places without which the absolute `paths` weigh at most `limit`. */
function excess(paths: string[], weigh: (path: string) => number, limit: number): string[] {
  const fromTop = paths.map((path) => path.slice(1));
  return bulkOf(fromTop, (path) => weigh(`/${path}`), Math.max(0, limit)).map((place) => `/${place}`);
}

/** Those of the turn that began with the snapshot `before`, in whose manifest they are listed. */
export class InterimVersions {
  readonly #store: SnapshotStore;
  readonly #before: string;
  readonly #copied = new Map<string, { bytes: number; versions: number }>();
  readonly #programsFiles = new Set<string>();
  readonly #bytes = { users: 0, small: 0, large: 0 };

  constructor(store: SnapshotStore, before: string) {
    this.#store = store;
    this.#before = before;
  }

  /** Saves files that no call of the turn can have written. Resolves to what it could not save. */
  async saveUsers(paths: string[]): Promise<Gap[]> {
    const { limits, layout } = this.#store;
    const gaps: Gap[] = [];
    const leaveOut = (all: string[], places: string[], reason: string) => {
      gaps.push(...places.map((path) => ({ path, reason })));
      const isLeftOut = placesTest(places);
      return all.filter((path) => !isLeftOut(path));
    };
    const choose = (all: string[]) => {
      const oversized = all.filter((path) => sizeOf(path) > limits.fileBytes);
      const small = leaveOut(all, oversized, REASONS.size);
      const light = leaveOut(
        small,
        excess(small, sizeOf, limits.storeBytes * USER_SHARE - this.#bytes.users),
        REASONS.size,
      );
      return leaveOut(light, excess(light, sizeOf, usableSpace(layout.copies)), REASONS.space);
    };
    const failed = await this.#save(paths, choose, { byUser: true }).catch((error: unknown) => {
      const reason = `the checkpoint failed: ${messageOf(error)}`;
      return excess(paths, () => 1, 0).map((path) => ({ path, reason }));
    });
    return [...gaps, ...failed];
  }

  /** Saves files that a command or the user wrote, as far as that costs little. */
  async saveDoubtful(paths: string[], { midCall }: Origin = {}): Promise<void> {
    const { limits, layout } = this.#store;
    const isInBulk = placesTest(excess(paths, () => 1, MAX_DOUBTFUL_FILES));
    const few = paths.filter((path) => !isInBulk(path));
    const choose = (all: string[]) => {
      const used = { ...this.#bytes };
      let space = usableSpace(layout.copies);
      const bySize = all.map((path) => ({ path, size: sizeOf(path) })).sort((a, b) => a.size - b.size);
      return bySize.flatMap(({ path, size }) => {
        const kind = size < LARGE_BYTES ? "small" : "large";
        used[kind] += size;
        space -= size;
        const fits = used[kind] <= limits.storeBytes * DOUBTFUL_SHARE && space >= 0;
        return fits && size <= Math.min(limits.fileBytes, MAX_BYTES_OF_FILE) ? path : [];
      });
    };
    await this.#save(few, choose, { byUser: false, midCall }).catch(() => {});
  }

  /**
   * Where the turn has replaced the user's last version, that becomes the one to go back to. Resolves to the paths at
   * which the snapshot `after` still has it.
   */
  settle(after: string): Promise<string[]> {
    const store = this.#store;
    return store.locked(async () => {
      const manifest = store.read(this.#before);
      const edited = Object.entries(manifest.interim ?? {}).flatMap(([name, versions]) => {
        const last = versions.findLast(({ byUser }) => byUser);
        return last ? { name, path: resolve(store.workspace.project, name), versions, last } : [];
      });
      if (edited.length === 0) return [];
      const paths = edited.map(({ path }) => path);
      const view = await store.view(after, paths);
      const replaced = edited.filter(({ path, last }) => !isSame(view.at(path), last));
      for (const { name, versions, last } of replaced) {
        const first = manifest.extras[name];
        if (first && !versions.some((version) => isSame(version, first))) versions.unshift(first);
        manifest.extras[name] = { object: last.object, mode: last.mode };
      }
      if (replaced.length > 0) writeJson(store.pathOf(this.#before), manifest);
      return edited.filter(({ path, last }) => isSame(view.at(path), last)).map(({ path }) => path);
    });
  }

  /** By absolute path, oldest first. */
  list(): [string, InterimVersion][] {
    const { interim = {} } = this.#store.read(this.#before);
    return Object.entries(interim).flatMap(([name, versions]) =>
      versions.map((version): [string, InterimVersion] => [resolve(this.#store.workspace.project, name), version]),
    );
  }

  async #save(given: string[], choose: (paths: string[]) => string[], origin: Origin): Promise<Gap[]> {
    const { byUser } = origin;
    const store = this.#store;
    const paths = given.filter((path) => !this.#isProgramsFile(path));
    if (paths.length === 0) return [];
    return store.locked(async () => {
      const manifest = store.read(this.#before);
      const interim = table(manifest.interim);
      const failed: Gap[] = [];
      const chosen = choose(paths.filter((path) => this.#isCovered(manifest, path)));
      for (const path of chosen) {
        const file = await saveFile(path, store.stores.copies).catch((error: NodeJS.ErrnoException) => {
          if (error.code !== "ENOENT") failed.push({ path, reason: `the checkpoint failed: ${error.message}` });
        });
        if (!file) continue;
        const name = store.workspace.nameOf(path);
        const earlier = interim[name] ?? [];
        if (!byUser && earlier.some((version) => isSame(version, file))) continue;
        interim[name] = [...earlier.filter((version) => !isSame(version, file)), { ...file, ...origin }];
        const [size, { bytes = 0, versions = 0 } = {}] = [sizeOf(path), this.#copied.get(path)];
        this.#copied.set(path, { bytes: bytes + size, versions: versions + 1 });
        this.#bytes[byUser ? "users" : size < LARGE_BYTES ? "small" : "large"] += size;
      }
      if (chosen.length > 0) writeJson(store.pathOf(this.#before), { ...manifest, interim });
      return failed;
    });
  }

  #isProgramsFile(path: string): boolean {
    const { bytes = 0, versions = 0 } = this.#copied.get(path) ?? {};
    if (bytes < MAX_BYTES_OF_FILE) return false;
    if (this.#programsFiles.has(path) || versions >= MAX_VERSIONS_BY_HAND || openForWriting([path]).size > 0)
      this.#programsFiles.add(path);
    return this.#programsFiles.has(path);
  }

  /** The rest is a cache, or is guarded already. */
  #isCovered(manifest: Manifest, path: string): boolean {
    const { workspace } = this.#store;
    const single = manifest.extras[workspace.nameOf(path)];
    return (single !== undefined && single !== false) || workspace.isInRoots(manifest, path);
  }
}
