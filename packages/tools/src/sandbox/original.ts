import { isAbsolute, join } from "node:path";
import { namedGitFolders } from "../git-folders.ts";
import { askGit } from "../host-programs.ts";
import { isWithin, realPath } from "../paths.ts";
import type { Workbench } from "../workbench.ts";

/** A task's checkout may be a clone of a branch's checkout. */
const MAX_CLONES = 2;

/** The work tree `root` and the git objects that the workspace borrows from it, if the workspace is a clone of it. */
export function originalOf(bench: Workbench, root: string): { root: string; objects: string } | undefined {
  const real = realPath(root);
  // A home folder that is a repository still holds the toolchains.
  if (isWithin(real, realPath(bench.home))) return undefined;
  let clone = bench.workspace[0];
  for (let step = 0; clone && step < MAX_CLONES; step++) {
    clone = originOf(bench, clone);
    if (clone === real)
      return {
        root: real,
        objects: realPath(join(namedGitFolders(join(real, ".git"))?.common ?? join(real, ".git"), "objects")),
      };
  }
  return undefined;
}

/** From the config, which a confined command cannot change, as it could the list of borrowed stores. */
function originOf(bench: Workbench, clone: string): string | undefined {
  const args = ["config", "--file", join(clone, ".git/config"), "remote.origin.url"];
  const url = `${askGit(bench, "/", args)}`;
  return url && isAbsolute(url) ? realPath(url.replace(/(\/\.git)?\n$/, "")) : undefined;
}
