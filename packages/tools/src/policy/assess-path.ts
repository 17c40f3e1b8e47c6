import { basename, dirname, join, relative, sep } from "node:path";
import { isWithin, realPath } from "../paths.ts";
import { secretTest } from "../secrets/secret-files.ts";
import type { Assessment, PolicyContext } from "./assessment.ts";
import { pathRule } from "./rule.ts";

/** Hooks, config and plugins in these folders run later, with nobody asked. */
const POWERFUL_FOLDERS = [".git", ".pi2"];
const SHELL_HOOKS = /\/\.claude\/(settings(\.local)?\.json$|hooks\/)/i;
export const OUTSIDE = "outside the workspace";

const SWEEP = "it reaches the private files of the home folder";

/** What a search that would sweep the home folder asks to read. */
export const everythingIn = (folder: string) => join(folder, "**");

export type PathAssessor = (kind: "read" | "write", path: string, withContent?: boolean) => Assessment;

/** Links among the workspace and the secret places are resolved now, so make one for each effect. */
export function pathAssessor(context: PolicyContext): PathAssessor {
  const { allow, deny, cwd } = context;
  const workspace = context.workspace.map(realPath);
  const root = workspace[0] ?? cwd;
  const isSecret = secretTest(context);

  function concernOf(kind: "read" | "write", named: string, real: string): string | undefined {
    // Both names count: a link called `.env` is as secret as a link to one.
    if ([named, real].some(isSecret)) return "a secret file";
    return kind === "write" ? writeConcern(named, real, workspace) : basename(named) === "**" ? SWEEP : undefined;
  }

  return (kind, named, withContent) => {
    const real = realPath(named);
    const concern = concernOf(kind, named, real);
    // `write(**)` is not meant for `.env` or for git's hooks, but `write(.git/hooks/*)` is.
    const isMeant = (spelled: string) =>
      !concern ||
      concern === OUTSIDE ||
      concern === SWEEP ||
      spelled === real ||
      concernOf(kind, spelled, spelled) === concern;
    return {
      risk: concern ? "guarded" : kind,
      action: `${kind} ${real}`,
      judged: [named, real],
      concern,
      deniedBy: deny.path(kind, named, withContent) ?? deny.path(kind, real, withContent),
      admitted: allow.admits(kind, real, isMeant),
      rule: pathRule(kind, real, root),
      ...(concern === SWEEP && {
        rule: pathRule(kind, dirname(real), root).replace(/\/?\)$/, "/**)"),
        advice: "Search a narrower folder.",
        staysInside: true,
      }),
    };
  };
}

function writeConcern(named: string, real: string, workspace: string[]): string | undefined {
  const roots = workspace.filter((root) => isWithin(root, real));
  if (roots.length === 0) return "outside the workspace";
  if ([named, real].some((path) => SHELL_HOOKS.test(path))) return "the hooks in .claude/ make programs run later";
  // In lower case, since macOS takes `.GIT` for `.git`.
  const parts = roots.flatMap((root) => [named, real].flatMap((path) => relative(root, path).toLowerCase().split(sep)));
  const folder = POWERFUL_FOLDERS.find(
    (name) => parts.includes(name) || workspace.some((root) => isWithin(realPath(join(root, name)), real)),
  );
  return folder && `files in ${folder}/ can make programs run later`;
}
