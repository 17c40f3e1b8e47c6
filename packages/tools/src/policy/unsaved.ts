// What runs unasked can be taken back. So what undo has no copy of is asked about, or read-only in the sandbox.
import type { Gap } from "@pi2/agent-core";
import { isWithin, realPath } from "../paths.ts";
import type { Assessment, Grounds } from "./assessment.ts";
import { pathRule } from "./rule.ts";

type Context = Pick<Grounds, "allow" | "coverage" | "workspace" | "cwd">;

/** The gaps that no rule lets be written. A rule must name the place: `write(**)` was not meant for this. */
export function guardedGaps({ allow, coverage }: Context): Gap[] {
  const isAllowed = ({ path }: Gap) =>
    [path, `${path}/any`].some((written) => allow.admits("write", written, (spelled) => isWithin(path, spelled)));
  return (coverage?.gaps() ?? []).filter((gap) => !isAllowed(gap));
}

/** A whole root cannot be made read-only, since then nothing would work. */
export const isWholeRoot = ({ path }: Gap, { workspace }: Pick<Grounds, "workspace">) =>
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
  const exposed = guardedGaps(grounds).filter((gap) => !grounds.sandbox || isWholeRoot(gap, grounds));
  return exposed.map((gap) => assessGap(gap, `run ${line}`, grounds));
}
