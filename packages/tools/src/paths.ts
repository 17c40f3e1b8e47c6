import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { orNothing } from "@pi2/ai/internal";

/** As many links as Linux follows in one path. */
const MAX_LINKS = 40;
/** No system opens a longer path. */
const MAX_PATH = 4096;

export function absolutePath({ cwd, home }: { cwd: string; home: string }, path: string): string {
  if (path.length > MAX_PATH) throw new Error(`The path is longer than ${MAX_PATH} characters. Give a shorter one.`);
  if (path.includes("\0")) throw new Error("The path holds a NUL character. Remove it.");
  return path === "~" || path.startsWith("~/") ? resolve(home, `.${path.slice(1)}`) : resolve(cwd, path);
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The short form of a path that the tools would also accept. */
export function shortPath({ cwd }: { cwd: string }, path: string): string {
  return isWithin(resolve(cwd), path) ? relative(cwd, path) || "." : path;
}

/** Where a write to `path` would land. Unlike `realpath`, it follows dangling links and allows missing parts. */
export function realPath(path: string): string {
  let links = 0;
  const follow = (path: string): string => {
    const real = entryAt(path) && orNothing(() => realpathSync.native(path));
    if (real || dirname(path) === path) return real ?? path;
    const folder = follow(dirname(path));
    const entry = join(folder, basename(path));
    const target = entryAt(entry)?.isSymbolicLink() ? orNothing(() => readlinkSync(entry)) : undefined;
    if (target === undefined || ++links > MAX_LINKS) return entry;
    // Not `join`, which would cancel a `..` against a name that may itself be a link.
    return follow(isAbsolute(target) ? target : folder + sep + target);
  };
  return follow(path);
}

/** Where those of `paths` that exist really are, each once. */
export const existing = (paths: string[]) => [...new Set(paths.map(realPath))].filter((path) => existsSync(path));

/** Most of the secret places do not exist, and to learn that from an exception costs ten times as much. */
const entryAt = (path: string) => orNothing(() => lstatSync(path, { throwIfNoEntry: false }));

export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}
