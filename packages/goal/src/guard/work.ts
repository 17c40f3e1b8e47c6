import { dirname, join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { statOf } from "../disk.ts";
import { isPlanPath } from "../plan/plan-file.ts";

export interface GoalChange extends FileChange {
  /** No commit would have it: git ignores it, it is a new secret file, or there is no copy of it. */
  isUntracked?: boolean;
}

/** The project as it was when the goal began. Paths are relative to the root. */
export interface StartingFiles {
  /** What differs now. Nothing if that cannot be told, as when the checkpoint has expired. */
  changes(): Promise<FileChange[] | undefined>;
  /** Writes the starting version of each path under `folder`. */
  extract(paths: readonly string[], folder: string): Promise<void>;
}

/** As `| tee log` and `nohup` make them too. */
export const LOG = /(^|[/.])log$|(^|\/)nohup\.out$/;
const CACHE =
  /(^|\/)(__pycache__|node_modules|\.(cache|\w+_cache|nyc_output|tox|nox|gradle|turbo|hypothesis|pi2))\/|(^|\/)\.(coverage|eslintcache|DS_Store)$|\.(pyc|tsbuildinfo)$/;
/** Marks a cache, a virtual environment or a build folder, whatever its name. */
const GENERATED = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];

/**
 * The changes that can be work: not the plan, a log, a cache, or one of the `byproducts` of the checks. Those that git
 * would not carry come as `unsaved`, so that the guard never swaps the user's data or secrets.
 */
export function workAmong(changes: readonly GoalChange[], root: string, byproducts: readonly string[] = []) {
  const excluded = new Set(byproducts);
  const topFolderOf = (path: string) => path.slice(0, path.indexOf("/") + 1);
  const checksWriteIn = new Set(byproducts.map(topFolderOf).filter(Boolean));
  const known = new Map([[".", false]]);
  const isGenerated = (folder: string): boolean => {
    const answer =
      known.get(folder) ?? (isGenerated(dirname(folder)) || GENERATED.some((name) => statOf(join(root, folder, name))));
    known.set(folder, answer);
    return answer;
  };
  return changes.flatMap(({ path, change, isUntracked }): FileChange | [] => {
    // Checks may give their files a new name at each run.
    if (isUntracked && (checksWriteIn.has(topFolderOf(path)) || !statOf(join(root, path))?.isFile())) return [];
    if (isPlanPath(path) || LOG.test(path) || CACHE.test(path) || excluded.has(path) || isGenerated(dirname(path)))
      return [];
    return { path, change: isUntracked ? "unsaved" : change };
  });
}
