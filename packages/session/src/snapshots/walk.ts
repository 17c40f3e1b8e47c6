import { setImmediate as letOthersRun } from "node:timers/promises";
import { isCache, type ToolAt, toolsIn } from "./caches.ts";
import { entriesOf, foldersAbove } from "./disk.ts";

/** What lies outside our index. Paths are relative to the root. */
export interface Unindexed {
  files: string[];
  folders: string[];
  emptyFolders: string[];
  caches: string[];
  unreadable: string[];
  /** Folders that hold more than `maxFiles`. The empty path is the root. */
  crowded: string[];
}

interface WalkOptions {
  root: string;
  skips(path: string): boolean;
  maxFiles: number;
  /** Called for a folder before it is listed. */
  entering?(path: string): void;
  /** Saves the time of telling which files are caches, or skipped. */
  onlyFolders?: boolean;
}

/** Sorts out files, and folders with all that they hold. A folder ends in a slash, as git lists it. */
export async function walk(starts: readonly string[], options: WalkOptions): Promise<Unindexed> {
  const { root, skips, maxFiles, entering, onlyFolders } = options;
  const found: Unindexed = { files: [], folders: [], emptyFolders: [], caches: [], unreadable: [], crowded: [] };
  const isOverfull = () => found.files.length > 4 * maxFiles;

  async function visit(path: string, isFolder: boolean, outer: readonly ToolAt[]): Promise<void> {
    if (skips(path) || isOverfull()) return;
    if (isCache(root, path, outer)) return void found.caches.push(path);
    if (!isFolder) return void found.files.push(path);
    entering?.(path);
    const entries = entriesOf(`${root}/${path}`);
    if (!entries) return void found.unreadable.push(path);
    if (found.folders.push(path) % 200 === 0) await letOthersRun();
    if (entries.length === 0) found.emptyFolders.push(path);
    const tools = [...outer, ...toolsIn(root, `${path}/`, new Set(entries.map(({ name }) => name)))];
    const earlier = found.files.length;
    for (const { name, isFolder } of entries) {
      if (onlyFolders && !isFolder) found.files.push(name);
      else if (name !== ".git") await visit(`${path}/${name}`, isFolder, tools);
      if (found.files.length - earlier <= maxFiles) continue;
      found.files.length = earlier;
      return void found.crowded.push(path);
    }
  }

  const known = new Map<string, ToolAt[] | "cache">();
  /** The tools that work in a folder or above it. */
  function toolsFor(folder: string): ToolAt[] | "cache" {
    let tools = known.get(folder);
    if (tools) return tools;
    const outer = folder ? toolsFor(parentOf(folder)) : [];
    if (outer === "cache" || (folder && isCache(root, folder, outer))) tools = "cache";
    else {
      const names = new Set(entriesOf(`${root}/${folder}`)?.map(({ name }) => name));
      tools = [...outer, ...toolsIn(root, folder && `${folder}/`, names)];
    }
    known.set(folder, tools);
    return tools;
  }

  for (const start of new Set(starts)) {
    const path = start.replace(/\/$/, "");
    const tools = toolsFor(parentOf(path));
    if (tools === "cache") found.caches.push(path);
    else await visit(path, path !== start, tools);
  }
  if (isOverfull()) found.crowded.push("");
  return found;
}

export const parentOf = (path: string): string => foldersAbove(path).next().value ?? "";
