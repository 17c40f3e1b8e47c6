// Works out which changes a review is about.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "@pi2/ai/text";
import { quote } from "@pi2/tools/internal";
import type { Runtime } from "../runtime/runtime.ts";

export interface ReviewTarget {
  /** Such as `the uncommitted changes`. */
  what: string;
  /** The git command that shows them. */
  command: string;
  /** A line for each file. */
  files: string;
  /** The commit whose files are meant, if they may not be those in the working folder. */
  at?: string;
  /** What the user has said beyond that. */
  focus: string;
}

const MAX_LIST_BYTES = 8 * 1024;
const USAGE = "Name a branch, a commit or a range, as in /review main or /review HEAD";

export async function reviewTarget({ toolbox, lock, setup }: Runtime, given: string): Promise<ReviewTarget> {
  /** Nothing if it fails. */
  async function git(...args: string[]): Promise<string | undefined> {
    const line = `git --no-optional-locks -c core.quotePath=false ${args.map(quote).join(" ")} 2>/dev/null`;
    const { exitCode, output } = await toolbox.exec(line, { signal: lock.signal, maxBytes: MAX_LIST_BYTES });
    return exitCode === 0 ? output.trim() : undefined;
  }
  const commit = async (name: string) =>
    name.startsWith("-") ? undefined : git("rev-parse", "--verify", "--short=12", `${name}^{commit}`);

  async function between(what: string, from: string, to: string | undefined, focus: string): Promise<ReviewTarget> {
    const ends = to ? [from, to] : [from];
    const added = to ? undefined : await git("ls-files", "--others", "--exclude-standard", "--", ":/");
    const changed = await git("diff", "--name-status", ...ends, "--");
    const files = [changed, added?.replace(/^(?=.)/gm, "untracked, so read it whole\t")].filter(Boolean).join("\n");
    if (!files) throw new UsageError(`There is nothing to review in ${what}. ${USAGE}.`);
    return { what, command: `git diff ${ends.join(" ")}`, files, at: to, focus };
  }

  async function since(base: string, tip: string): Promise<string> {
    const fork = await git("merge-base", base, tip);
    if (!fork) throw new UsageError(`${base} and ${tip} have no commit in common.`);
    return fork.slice(0, 12);
  }

  if ((await git("rev-parse", "--is-inside-work-tree")) !== "true")
    throw new UsageError("A review needs git, and a folder in a git repository.");
  const emptyTree = async () => (await git("hash-object", "-t", "tree", "/dev/null")) ?? "";
  const [, name = "", focus = ""] = /^\s*(\S*)\s*(.*)$/s.exec(given) ?? [];

  const [, from, dots, to] = /^(.+?)(\.{2,3})(.*)$/.exec(name) ?? [];
  const [start, end] = from ? [await commit(from), await commit(to || "HEAD")] : [];
  if (start && end) return between(`the range ${name}`, dots === "..." ? await since(start, end) : start, end, focus);

  const named = name && (await commit(name));
  if (!named) {
    if (name && !focus && !existsSync(resolve(setup.places.cwd, name)))
      throw new UsageError(`There is no branch, commit or file ${name}. ${USAGE}.`);
    return between("the uncommitted changes", (await commit("HEAD")) ?? (await emptyTree()), undefined, given.trim());
  }

  const ref = /^(HEAD|@)$/.test(name) ? "" : await git("rev-parse", "--symbolic-full-name", name);
  if (!/^refs\/(heads|remotes)\//.test(ref ?? ""))
    return between(`the commit ${name}`, (await commit(`${named}^`)) ?? (await emptyTree()), named, focus);

  let trunk: string | undefined;
  for (const each of [await git("rev-parse", "--abbrev-ref", "origin/HEAD"), "main", "master"])
    if (!trunk && each && (await commit(each))) trunk = each;
  const shortName = (branch: string) => branch.replace(/^origin\//, "");
  const isCurrent = ref === (await git("symbolic-ref", "HEAD"));
  if (isCurrent && (!trunk || trunk === name))
    throw new UsageError(`${name} is the branch that you are on. Name the branch or the range to compare it with.`);
  // The main branch, and one that this branch was made from, can only be meant as the base.
  const isBase =
    (trunk && shortName(name) === shortName(trunk)) ||
    (await git("merge-base", "--is-ancestor", named, "HEAD")) !== undefined;
  const base = isCurrent ? trunk : isBase ? name : undefined;
  if (base) return between(`the work here since ${base}`, await since(base, "HEAD"), undefined, focus);
  return between(`the branch ${name}`, await since("HEAD", named), named, focus);
}
