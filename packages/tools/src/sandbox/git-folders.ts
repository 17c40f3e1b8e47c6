import { lstatSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { orNothing, realPath } from "../paths.ts";

interface GitFolders {
  /** This checkout's index and HEAD. */
  own: string;
  /** Objects, refs, hooks and config. Another folder only for a linked worktree. */
  common: string;
}

export function gitFolders(root: string): GitFolders | undefined {
  const dotGit = join(root, ".git");
  const stats = orNothing(() => lstatSync(dotGit));
  if (stats?.isDirectory()) return { own: dotGit, common: dotGit };
  const own = stats?.isFile() ? pointer(root, ".git", /^gitdir: (.+)/) : undefined;
  if (!own) return undefined;
  // A command could have written that pointer, so it opens a folder only if the folder points back.
  if (pointer(own, "gitdir") === dotGit) return { own, common: pointer(own, "commondir") ?? own };
  return pointer(own, "config", /^\s*worktree = (.+)/m) === root ? { own, common: own } : undefined;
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
