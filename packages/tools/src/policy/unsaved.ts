// Whatever runs without approval must be undoable. So paths that no checkpoint covers need approval, or are read-only
// in the sandbox.
import { dirname } from "node:path";
import type { Gap } from "@pi2/agent-core";
import { isWithin, realPath } from "../paths.ts";
import type { Assessment, Grounds } from "./assessment.ts";
import { pathRule } from "./rule.ts";

type Context = Pick<Grounds, "allow" | "coverage" | "workspace" | "cwd">;

/** The gaps that no rule lets be written. A rule must name the place, or a folder of the workspace that holds it. */
export function guardedGaps({ allow, coverage, workspace }: Context): Gap[] {
  const isNamed = (place: string) =>
    [place, `${place}/any`].some((written) => allow.admits("write", written, (spelled) => isWithin(place, spelled)));
  // `write(**)` was not meant for this.
  const isAllowed = (path: string): boolean =>
    isNamed(path) || (!isWholeRoot({ path: dirname(path) }, { workspace }) && isAllowed(dirname(path)));
  return (coverage?.gaps() ?? []).filter(({ path }) => !isAllowed(path));
}

/** A whole root cannot be made read-only, since then nothing would work. */
export const isWholeRoot = ({ path }: Pick<Gap, "path">, { workspace }: Pick<Grounds, "workspace">) =>
  workspace.some((root) => isWithin(path, realPath(root)));

function assessGap(gap: Gap, action: string, grounds: Context): Assessment {
  return {
    risk: "guarded",
    action,
    concern: `undo has no copy of ${gap.path}: ${gap.reason}`,
    rule: pathRule("write", gap.path, grounds.workspace[0] ?? grounds.cwd),
    staysInside: isWholeRoot(gap, grounds),
  };
}

/** For a write to `path`, or with `tree` to all that it holds. */
export function assessUnsavedWrite(path: string, tree: boolean, grounds: Context): Assessment[] {
  const real = grounds.coverage?.gaps().length ? realPath(path) : undefined;
  if (real === undefined || grounds.coverage?.isSaved(real)) return [];
  const hit = guardedGaps(grounds).filter((gap) => isWithin(gap.path, real) || (tree && isWithin(real, gap.path)));
  return hit.map((gap) => assessGap(gap, `write ${real}`, grounds));
}

/** For a command that could write anywhere. */
export function assessUnsavedRun(line: string, grounds: Context & Pick<Grounds, "sandbox">): Assessment[] {
  const exposed = guardedGaps(grounds).filter(
    (gap) => grounds.sandbox?.confines !== "all" || isWholeRoot(gap, grounds),
  );
  return exposed.map((gap) => assessGap(gap, `run ${line}`, grounds));
}
