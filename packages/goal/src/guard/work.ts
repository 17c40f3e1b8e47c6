import { dirname, join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { isPlanPath } from "../plan/plan-file.ts";
import { statOf } from "./disk.ts";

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

/** The changes that can be work: not the plan, a log, a cache, or one of the `byproducts` of the checks. */
export function workAmong(changes: readonly FileChange[], root: string, byproducts: readonly string[] = []) {
  const excluded = new Set(byproducts);
  const known = new Map([[".", false]]);
  const isGenerated = (folder: string): boolean => {
    const answer =
      known.get(folder) ?? (isGenerated(dirname(folder)) || GENERATED.some((name) => statOf(join(root, folder, name))));
    known.set(folder, answer);
    return answer;
  };
  return changes.filter(({ path, change }) => {
    // Of an ignored folder it is known only that something in it came or went, as at every build.
    if (change === "unsaved" && !statOf(join(root, path))?.isFile()) return false;
    return !(
      isPlanPath(path) ||
      LOG.test(path) ||
      CACHE.test(path) ||
      excluded.has(path) ||
      isGenerated(dirname(path))
    );
  });
}
