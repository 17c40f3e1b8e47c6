// Saves the user's own files in a cache, before a command that names them, or a folder around them, destroys them.
import { basename, dirname, join } from "node:path";
import { foldersAbove, placesTest, statOf, writeTarget } from "../snapshots/disk.ts";
import type { SnapshotStore } from "../snapshots/snapshot-store.ts";
import { userFilesAt } from "../snapshots/user-files.ts";
import { commandTargets } from "./command-targets.ts";

/** A wildcard that matches more files than this is meant for the tool's own. */
const MAX_NAMED_FILES = 100;

export class CacheGuard {
  readonly #store: SnapshotStore;
  readonly #before: string;
  #caches?: { all: string[]; holds(path: string): boolean };
  /** Searched in this turn, with all that they hold. */
  readonly #searched = new Set<string>();

  constructor(store: SnapshotStore, before: string) {
    this.#store = store;
    this.#before = before;
  }

  /** `isTurns` tells a file that the turn itself wrote last, which undo is not to bring back. */
  async beforeCommand(line: string, cwd: string, isTurns: (path: string) => boolean): Promise<void> {
    const named = commandTargets(line, cwd);
    if (named.length === 0) return;
    const { all, holds } = this.#knownCaches();
    // `rm` takes a link itself, and a write goes through it, as into pnpm's store.
    const targets = [
      ...new Set(named.flatMap((path) => [join(writeTarget(dirname(path)), basename(path)), writeTarget(path)])),
    ];
    const isFolder = (path: string) => statOf(path)?.isDirectory() ?? false;
    // A cache of one file, such as an object file, holds nothing else.
    const files = targets.filter((path) => holds(dirname(path)) && statOf(path)?.isFile() && !path.endsWith(".pyc"));
    const folders = targets.filter(isFolder);
    const isInTarget = placesTest(folders);
    const found = [files.length > MAX_NAMED_FILES ? [] : files];
    for (const folder of [...all.filter(isInTarget).filter(isFolder), ...folders.filter(holds)]) {
      if ([folder, ...foldersAbove(folder)].some((place) => this.#searched.has(place))) continue;
      this.#searched.add(folder);
      found.push(await userFilesAt(folder));
    }
    const paths = found.flat().filter((path) => !isTurns(path));
    if (paths.length > 0) await this.#store.extend(this.#before, paths);
  }

  #knownCaches() {
    if (this.#caches) return this.#caches;
    const all = this.#store.cachesIn(this.#before);
    this.#caches = { all, holds: placesTest(all) };
    return this.#caches;
  }
}
