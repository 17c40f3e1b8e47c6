// `grep -r` and its like reach files that the command line does not name. In the sandbox a denied one is unreadable.
import { basename, relative } from "node:path";
import { walkFolder } from "../folder-walk.ts";
import { runGit } from "../host-programs.ts";
import { realPath } from "../paths.ts";
import type { PathAccess } from "../shell/line-analysis.ts";
import { pathSource, whole } from "../text/wildcards.ts";
import type { Assessment, PolicyContext } from "./assessment.ts";

/** For a command that runs outside the sandbox. */
export function assessSweep(touch: PathAccess, context: PolicyContext): Assessment[] {
  const { path: root, sweep = "names", filters = [] } = touch;
  const { deny, workspace, home, env = { HOME: home } } = context;
  if (sweep === "names" || !deny.hidesAny) return [];
  const matchers = (globs: string[]) =>
    globs.map((glob) => whole(pathSource(glob.replace(/^(\.|\*\*)\/|\/(\*\*)?$/g, ""))));
  const wanted = matchers(filters.filter((glob) => !glob.startsWith("!")));
  const unwanted = matchers(filters.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : [])));
  const matches = (patterns: RegExp[], path: string) =>
    patterns.some((pattern) => pattern.test(basename(path)) || pattern.test(relative(root, path)));

  const hides = deny.hides(root);
  const start = root.replace(/\/?$/, "/").length;
  const reached: string[] = [];
  walkFolder(root, (path, entry) => {
    if ((sweep === "visible" && entry.name.startsWith(".")) || matches(unwanted, path)) return "skip";
    if (!hides(path.slice(start)) || deny.isTemplate(path)) return undefined;
    // Only the files in a folder can tell whether any is of the wanted kind.
    if (entry.isDirectory() && wanted.length > 0) return undefined;
    if (wanted.length === 0 || matches(wanted, path)) reached.push(path);
    return "skip";
  });
  const ignoring = ["check-ignore", "--no-index", "-z", "--stdin"];
  const isChecked = sweep === "visible" && reached.length > 0;
  const ignored = isChecked
    ? `${runGit({ env, workspace }, root, ignoring, reached.join("\0")).stdout}`.split("\0")
    : [];
  const first = reached.find((path) => !ignored.includes(path));
  if (first === undefined) return [];
  const advice = "Exclude it, name narrower folders, or use the grep tool, which skips denied files.";
  const deniedBy = deny.path("read", first) ?? deny.path("read", realPath(first));
  return [{ risk: "read", action: `read ${first}`, deniedBy, advice }];
}
