// Whatever runs without approval must be undoable. So paths that no checkpoint covers need approval, or are read-only
// in the sandbox.
import { dirname } from "node:path";
import type { Gap } from "@pi2/agent-core";
import { isWithin, realPath } from "../paths.ts";
import type { Assessment, PolicyContext } from "./assessment.ts";
import { pathRule } from "./rule.ts";

type Context = Pick<PolicyContext, "allow" | "coverage" | "workspace" | "cwd">;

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
export const isWholeRoot = ({ path }: Pick<Gap, "path">, { workspace }: Pick<PolicyContext, "workspace">) =>
  workspace.some((root) => isWithin(path, realPath(root)));

function assessGap(gap: Gap, action: string, context: Context): Assessment {
  return {
    risk: "guarded",
    action,
    concern: `undo has no copy of ${gap.path}: ${gap.reason}`,
    rule: pathRule("write", gap.path, context.workspace[0] ?? context.cwd),
    staysInside: isWholeRoot(gap, context),
  };
}

/** For a write to `path`, or with `tree` to all that it holds. */
export function assessUnsavedWrite(path: string, tree: boolean, context: Context): Assessment[] {
  const real = context.coverage?.gaps().length ? realPath(path) : undefined;
  if (real === undefined || context.coverage?.isSaved(real)) return [];
  const hit = guardedGaps(context).filter((gap) => isWithin(gap.path, real) || (tree && isWithin(real, gap.path)));
  return hit.map((gap) => assessGap(gap, `write ${real}`, context));
}

/** For a command that could write anywhere. */
export function assessUnsavedRun(line: string, context: Context & Pick<PolicyContext, "sandbox">): Assessment[] {
  const exposed = guardedGaps(context).filter(
    (gap) => context.sandbox?.confines !== "all" || isWholeRoot(gap, context),
  );
  return exposed.map((gap) => assessGap(gap, `run ${line}`, context));
}
