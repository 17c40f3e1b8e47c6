import { isAbsolute, join } from "node:path";
import type { ToolboxContext } from "../context.ts";
import { namedGitFolders } from "../git-folders.ts";
import { askGit } from "../host-programs.ts";
import { isWithin, realPath } from "../paths.ts";

/** A task's checkout may be a clone of a branch's checkout. */
const MAX_CLONES = 2;

/** The work tree `root` and the git objects that the workspace borrows from it, if the workspace is a clone of it. */
export function originalOf(toolbox: ToolboxContext, root: string): { root: string; objects: string } | undefined {
  const real = realPath(root);
  // A home folder that is a repository still holds the toolchains.
  if (isWithin(real, realPath(toolbox.home))) return undefined;
  let clone = toolbox.workspace[0];
  for (let step = 0; clone && step < MAX_CLONES; step++) {
    clone = originOf(toolbox, clone);
    if (clone === real)
      return {
        root: real,
        objects: realPath(join(namedGitFolders(join(real, ".git"))?.common ?? join(real, ".git"), "objects")),
      };
  }
  return undefined;
}

/** From the config, which a confined command cannot change, as it could the list of borrowed stores. */
function originOf(toolbox: ToolboxContext, clone: string): string | undefined {
  const args = ["config", "--file", join(clone, ".git/config"), "remote.origin.url"];
  const url = `${askGit(toolbox, "/", args)}`;
  return url && isAbsolute(url) ? realPath(url.replace(/(\/\.git)?\n$/, "")) : undefined;
}
