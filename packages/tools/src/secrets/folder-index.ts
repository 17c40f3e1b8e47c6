import { type Dirent, statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { entriesOf, type Visit, walkFolder, walkInSteps } from "../folder-walk.ts";
import { mayBeSecret } from "./secret-files.ts";
import { holdsSecrets, isConfig, mayHoldPasswords } from "./sources.ts";

/** Bounds the search that follows every command. */
const MAX_NEAR_FOLDERS = 5000;
const MAX_SWEPT_FOLDERS = 500_000;
const MAX_REMEMBERED = 200_000;
/** A folder can change twice within one tick of its file system's clock. */
const SETTLED_MS = 2000;
const FOLDERS_AT_A_TIME = 200;
/** Most files end so, and then have none of the names that are looked for. */
const SOURCE_FILE =
  /^(?!\.|id_|.*\.env\.)[^.].*\.([cm]?[jt]sx?|py|go|rs|[ch](pp)?|cc|java|kt|rb|cs|mdx?|s?css|html|svg|png)$/i;

const isWanted = (entry: Dirent) => {
  const { name } = entry;
  if (entry.isDirectory() || entry.isSocket() || name === ".git" || name === "HEAD") return true;
  return !SOURCE_FILE.test(name) && (isConfig(name) || holdsSecrets(name) || mayBeSecret(name));
};

const indexes = new WeakMap<object, FolderIndex>();

/** Masking and the sandbox share one, so that a workspace is listed once. */
export function folderIndexOf({ running }: Pick<ToolboxContext, "running">): FolderIndex {
  const index = indexes.get(running) ?? new FolderIndex();
  indexes.set(running, index);
  return index;
}

/** Finds the files whose names say that they may hold secrets. A folder is listed again only if it has changed. */
class FolderIndex {
  readonly #listings = new Map<string, { inode: number; change: number; entries: Dirent[] }>();

  /** As `walkFolder`, but it visits only folders, such files, sockets, and the signs of a repository. */
  walk(root: string, visit: Visit): number {
    return walkFolder(root, visit, { list: this.#list });
  }

  /** Those that lie directly in `folder`. */
  within(folder: string): string[] {
    const files: string[] = [];
    walkFolder(folder, collecting(files, "project"), { list: this.#list, maxFolders: 1 });
    return files;
  }

  /** Those that are near the top, and not among dependencies. */
  near(root: string): { files: string[]; isAll: boolean } {
    const files: string[] = [];
    const folders = walkFolder(root, collecting(files, "project"), { list: this.#list, maxFolders: MAX_NEAR_FOLDERS });
    return { files, isAll: folders < MAX_NEAR_FOLDERS };
  }

  /** At any depth. For a sweep, this takes a fraction of the time of the command that is about to read the same folders. */
  async under(root: string, reach: Reach, signal?: AbortSignal): Promise<string[]> {
    const files: string[] = [];
    const options = { maxFolders: MAX_SWEPT_FOLDERS, withDependencies: reach === "all", list: this.#list };
    let walked = 0;
    for (const _ of walkInSteps(root, collecting(files, reach), options)) {
      if (++walked % FOLDERS_AT_A_TIME === 0) await setImmediate(undefined, { signal });
    }
    return files;
  }

  readonly #list = (folder: string): Dirent[] => {
    const stats = orNothing(() => statSync(folder, { throwIfNoEntry: false }));
    if (!stats?.isDirectory()) return [];
    const { ino: inode, ctimeMs: change } = stats;
    const known = this.#listings.get(folder);
    if (known?.inode === inode && known.change === change) return known.entries;
    const entries = entriesOf(folder).filter(isWanted);
    const isSettled = Date.now() - change > SETTLED_MS;
    if (isSettled && (known || this.#listings.size < MAX_REMEMBERED))
      this.#listings.set(folder, { inode, change, entries });
    return entries;
  };
}

export type { FolderIndex };

/** `project` is what a program may load. A sweep also shows every config file, with or without the hidden folders. */
type Reach = "project" | "all" | "visible";

function collecting(files: string[], reach: Reach): Visit {
  return (path, entry) => {
    const { name } = entry;
    if (entry.isDirectory()) {
      if (name === ".git") files.push(`${path}/config`);
      return name === ".git" || (reach === "visible" && name.startsWith(".")) ? "skip" : undefined;
    }
    const isShown = reach !== "project" && isConfig(name) && !path.includes("/node_modules/");
    if (isShown || mayHoldPasswords(name)) files.push(path);
  };
}
