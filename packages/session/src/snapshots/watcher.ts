// Tells which files of a root have changed, without looking at the others.
import { type FSWatcher, readFileSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { orNothing } from "@pi2/ai/internal";
import { entriesOf, inodeOf, nameOf, placesTest, raw, statOf } from "./disk.ts";
import { parentOf, walk } from "./walk.ts";

/**
 * `folders`: a watch on each, whose events are queued by the time that the change returns. `tree`: one for all, whose
 * events come late. `scan`: none, so every file is looked at.
 */
type WatchMethod = "folders" | "tree" | "scan";

interface WatchOptions {
  root: string;
  skips(path: string): boolean;
  maxFiles: number;
  maxWatches?: number;
}

/** Linux drops events once 16,384 are unread, by default, and Node does not report that. */
const FLOOD = 4000;
const MAX_DIRTY = 50_000;
/** Calls that follow each other this closely share a scan. */
const SCAN_AFTER_MS = 20;

/** The user's editor and the turn's commands need watches too. */
const halfOfAllWatches = () =>
  Number(orNothing(() => readFileSync("/proc/sys/fs/inotify/max_user_watches", "utf8")) ?? 8192) / 2;

/** Its paths are relative to the root, and caches are left out. */
export class Watcher {
  readonly root: string;
  readonly #options: WatchOptions;
  readonly #maxWatches: number;
  #method: WatchMethod = process.platform === "linux" ? "folders" : "tree";
  /** Each with its `inodeOf`. */
  readonly #folders = new Map<string, string>();
  readonly #watches = new Map<string, FSWatcher>();
  #dirty = new Set([""]);
  /** Those of them that were changed in place. */
  #modified = new Set<string>();
  /** Like `#dirty`, but for `takeEvents`. */
  #events = new Set<string>();
  /** The folders that the first look left without a watch. */
  unwatched?: string[];
  #burst = 0;
  /** When the last look began, and ended. */
  #since = 0;
  #lookedAt = 0;

  /** It begins with the first call of `skip`. */
  constructor(options: WatchOptions) {
    this.root = options.root;
    this.#options = options;
    this.#maxWatches = options.maxWatches ?? halfOfAllWatches();
  }

  /** Forgets the changes so far. */
  async skip(): Promise<void> {
    await this.#look(true);
  }

  /** The files that were written, or moved in, since the last call. `crowded` are new folders with too many to list. */
  async changes(): Promise<{ files: string[]; crowded: string[] }> {
    const since = this.#since;
    if (this.#method === "scan" && Date.now() < this.#lookedAt + SCAN_AFTER_MS) return { files: [], crowded: [] };
    const { files, crowded, arrived, named, modified } = await this.#look(false);
    // A file that came with its folder has kept its time.
    const hasArrived = (path: string) => arrived.has(parentOf(path));
    // An event about a folder itself looks like one about a file of the same name in it.
    const isNamed = (path: string) => named.has(path) && basename(path) !== basename(dirname(`${this.root}/${path}`));
    const isNews = (path: string) => isNamed(path) || hasArrived(path) || this.#changedAt(path) > since;
    const news = files.filter(isNews);
    const twins = await this.#otherNames(news.filter((path) => modified.has(path)));
    return { files: [...new Set([...news, ...twins])], crowded: crowded.filter((path) => arrived.has(path)) };
  }

  /** Where anything has happened since the last call, removals too. Each path stands for all that it holds. */
  takeEvents(): string[] {
    const events = [...this.#events];
    this.#events = new Set();
    return this.#method === "folders" && this.#idOf("") === this.#folders.get("") ? events : [""];
  }

  close(): void {
    for (const watch of this.#watches.values()) watch.close();
    this.#watches.clear();
    this.#method = "scan";
  }

  /** A change to a file with hard links has an event under only one of its names. */
  async #otherNames(paths: string[]): Promise<string[]> {
    const look = (path: string) => statOf(`${this.root}/${path}`);
    const inodes = new Set(paths.map(look).flatMap((stats) => (stats && stats.nlink > 1 ? inodeOf(stats) : [])));
    if (inodes.size === 0) return [];
    const entries = (entriesOf(this.root) ?? []).filter(({ name }) => name !== ".git");
    const { files } = await walk(
      entries.map(({ name, isFolder }) => (isFolder ? `${name}/` : name)),
      this.#options,
    );
    return files.filter((path) => inodes.has(inodeOf(look(path))));
  }

  async #look(onlyFolders: boolean) {
    // Between these two, the event loop reads all that the system has queued.
    await letOthersRun();
    await letOthersRun();
    const [since, dirty, isPrompt] = [this.#since, this.#dirty, this.#method !== "tree"];
    // File times have fractions of a millisecond.
    [this.#since, this.#dirty] = [Date.now() + 1, new Set()];
    const modified = this.#modified;
    this.#modified = new Set();
    const isWhole = dirty.has("") || this.#method === "scan" || this.#idOf("") !== this.#folders.get("");
    const former = this.#forget(isWhole ? [""] : [...dirty].filter((path) => this.#folders.has(path)));

    const arrived = new Set<string>();
    const entering = (path: string) => {
      if (this.#folders.has(path)) return;
      const id = this.#idOf(path);
      const isRecent = () => isPrompt || arrived.has(parentOf(path)) || this.#changedAt(path) > since;
      if (id !== former.get(path) && isRecent()) arrived.add(path);
      this.#folders.set(path, id);
      this.#watch(path);
    };
    if (isWhole) entering("");
    const paths = isWhole ? (entriesOf(this.root) ?? []).map(({ name }) => name) : [...dirty];
    const starts = paths.flatMap((path) => {
      const stats = /(^|\/)\.git(\/|$)/.test(path) ? undefined : statOf(`${this.root}/${path}`);
      if (stats?.isDirectory()) return `${path}/`;
      return stats && !onlyFolders ? path : [];
    });
    const { files, crowded, caches } = await walk(starts, { ...this.#options, entering, onlyFolders });
    this.unwatched ??= [...caches, ...crowded];
    this.#lookedAt = Date.now();
    return { files: [...new Set(files)], crowded, arrived, modified, named: isPrompt ? dirty : new Set<string>() };
  }

  /** A watch stays with its folder, so one that may have been moved or replaced is set again. Returns their ids. */
  #forget(places: string[]): Map<string, string> {
    const isAmong = placesTest(places);
    const former = new Map(places.length > 0 ? [...this.#folders].filter(([path]) => isAmong(path)) : []);
    for (const path of former.keys()) {
      this.#folders.delete(path);
      this.#watches.get(path)?.close();
      this.#watches.delete(path);
    }
    return former;
  }

  #watch(folder: string): void {
    const recursive = this.#method === "tree";
    if (this.#method === "scan" || (recursive && folder)) return;
    if (this.#watches.size >= this.#maxWatches) return void this.close();
    try {
      const options = { persistent: false, recursive, encoding: "latin1" } as const;
      const watcher = watch(raw(`${this.root}/${folder}`), options, (event, name) =>
        this.#note(folder, name, event === "change"),
      );
      this.#watches.set(
        folder,
        watcher.on("error", () => this.close()),
      );
    } catch (error) {
      // A deleted or unreadable folder has nothing to save. Any other error means that the system is out of watches.
      if (!["ENOENT", "ENOTDIR", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? "")) this.close();
    }
  }

  #note(folder: string, name: string | null, isInPlace: boolean): void {
    if (this.#burst++ === 0) setImmediate(() => (this.#burst = 0));
    const isLost = !name || this.#burst > FLOOD || this.#dirty.size > MAX_DIRTY;
    const path = isLost ? "" : (folder && `${folder}/`) + name.split("/").map(nameOf).join("/");
    this.#dirty.add(path);
    this.#events.add(path);
    if (isInPlace) this.#modified.add(path);
  }

  #idOf(folder: string): string {
    return inodeOf(statOf(`${this.root}/${folder}`));
  }

  #changedAt(path: string): number {
    return statOf(`${this.root}/${path}`)?.ctimeMs ?? 0;
  }
}
