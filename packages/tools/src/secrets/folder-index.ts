import { type Dirent, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { orNothing } from "@pi2/ai/internal";
import { entriesOf, walkInSteps } from "../folder-walk.ts";
import { holdsSecrets } from "./sources.ts";

/** Bounds the search that no call has asked for. */
const MAX_NEAR_FOLDERS = 5000;
const MAX_SWEPT_FOLDERS = 500_000;
const MAX_REMEMBERED = 100_000;
/** A folder can change twice within one tick of its file system's clock. */
const SETTLED_MS = 2000;
const FOLDERS_AT_A_TIME = 200;
const KERNEL_FOLDERS = /^\/(proc|sys|dev)$/;

/** Finds the files whose names say that they hold secrets. A folder is listed again only if it has changed. */
export class FolderIndex {
  readonly #listings = new Map<string, { stamp: string; entries: Dirent[] }>();

  /** How many folders it remembers. */
  get size(): number {
    return this.#listings.size;
  }

  /** Those that lie directly in `folder`. */
  within(folder: string): string[] {
    return this.#list(folder).flatMap((entry) => (entry.isDirectory() ? [] : join(folder, entry.name)));
  }

  /** Those that are near the top, and not among dependencies. */
  near(root: string): string[] {
    const files: string[] = [];
    Array.from(this.#walk(root, files, "near"));
    return files;
  }

  /** Those that a sweep reaches. This takes a fraction of the time of the command that is about to read the same folders. */
  async under(root: string, reach: "all" | "visible", signal?: AbortSignal): Promise<string[]> {
    const files: string[] = [];
    let walked = 0;
    for (const _ of this.#walk(root, files, reach)) {
      if (++walked % FOLDERS_AT_A_TIME === 0) await setImmediate(undefined, { signal });
    }
    return files;
  }

  #walk(root: string, files: string[], reach: "near" | "all" | "visible") {
    const visit = (path: string, entry: Dirent) => {
      if (!entry.isDirectory()) files.push(path);
      else if (entry.name === ".git") files.push(join(path, "config"));
      const isHidden = entry.name === ".git" || (reach === "visible" && entry.name.startsWith("."));
      return isHidden || KERNEL_FOLDERS.test(path) ? "skip" : undefined;
    };
    const maxEntries = reach === "near" ? MAX_NEAR_FOLDERS : MAX_SWEPT_FOLDERS;
    return walkInSteps(root, visit, { maxEntries, withDependencies: reach === "all", list: this.#list });
  }

  /** Only its folders, and the files that are wanted. */
  readonly #list = (folder: string): Dirent[] => {
    const stats = orNothing(() => statSync(folder, { throwIfNoEntry: false }));
    if (!stats?.isDirectory()) return [];
    const stamp = `${stats.ino} ${stats.ctimeMs}`;
    const known = this.#listings.get(folder);
    if (known?.stamp === stamp) return known.entries;
    const entries = entriesOf(folder).filter((entry) => entry.isDirectory() || holdsSecrets(entry.name));
    const isSettled = Date.now() - stats.ctimeMs > SETTLED_MS;
    if (isSettled && (known || this.#listings.size < MAX_REMEMBERED)) this.#listings.set(folder, { stamp, entries });
    return entries;
  };
}
