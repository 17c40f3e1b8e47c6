import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "./context.ts";
import { askGit } from "./host-programs.ts";
import { isWithin, realPath } from "./paths.ts";

const INDEX_ENTRY = /([^\0]+)\0 +ctime: (\d+):.*\n.*\n.*\tino: (\d+)\n.*\n.*\n/g;

interface GitFolders {
  /** This checkout's index and HEAD. */
  own: string;
  /** Objects, refs, hooks and config. Another folder only for a linked worktree. */
  common: string;
}

/** Those that commands in `root` may write to. `writable` is open to them anyway. */
export function gitFolders(toolbox: ToolboxContext, root: string, writable: string[]): GitFolders | undefined {
  const dotGit = join(root, ".git");
  const stats = orNothing(() => lstatSync(dotGit));
  if (stats?.isDirectory()) return { own: dotGit, common: dotGit };
  const named = namedGitFolders(dotGit);
  if (!named || !isGitFolder(named.common)) return undefined;
  const { own, common } = named;
  // A command could have written that pointer, so it opens a folder only if the folder points back.
  if (pointer(own, "gitdir") === dotGit) return isWithin(common, own) ? named : undefined;
  const isOpen = writable.some((folder) => isWithin(folder, own));
  const workTree = pointer(own, "config", /^\s*worktree = (.+)/m);
  const pointsBack = () => (workTree ? workTree === root : basename(own) !== ".git" && hasIndexed(toolbox, root));
  return own === common && (isOpen || pointsBack()) ? named : undefined;
}

/**
 * The folder of `--separate-git-dir` does not name its work tree. But its index has the inode and the time of change of
 * each file that git has seen there, and no command can give those to a file of its own.
 */
function hasIndexed(toolbox: ToolboxContext, root: string): boolean {
  const listing = `${askGit(toolbox, root, ["ls-files", "-z", "--debug"])}`;
  for (const [, name = "", seconds, inode] of listing.matchAll(INDEX_ENTRY)) {
    const stats = orNothing(() => lstatSync(join(root, name), { bigint: true }));
    if (stats && `${stats.ctimeMs / 1000n} ${BigInt.asUintN(32, stats.ino)}` === `${seconds} ${inode}`) return true;
  }
  return false;
}

const isGitFolder = (folder: string) => ["HEAD", "objects"].every((name) => existsSync(join(folder, name)));

/** The git folder that holds `path`, if one does. */
export function gitFolderAround(path: string): string | undefined {
  const folder = dirname(path);
  return folder === path ? undefined : isGitFolder(folder) ? folder : gitFolderAround(folder);
}

/** Where git would go from this `.git` file or folder, whoever wrote it. */
export function namedGitFolders(dotGit: string): GitFolders | undefined {
  const stats = orNothing(() => statSync(dotGit));
  const own = stats?.isFile() ? pointer(dirname(dotGit), basename(dotGit), /^gitdir: (.+)/) : stats && realPath(dotGit);
  return own ? { own, common: pointer(own, "commondir") ?? own } : undefined;
}

function pointer(folder: string, file: string, form = /(.+)/): string | undefined {
  const path = join(folder, file);
  const target = form.exec(orNothing(() => statSync(path).isFile() && readFileSync(path, "utf8")) || "")?.[1];
  return target && realPath(resolve(folder, target.trim()));
}
