// A checkout of the files as they are now, committed or not, and in a repository or not.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { realPath, removeFolder, statOf } from "../disk.ts";
import { GoalError } from "../errors.ts";
import { Repository } from "../git/repository.ts";
import { type Env, runGit, unlessRefused } from "../git/run-git.ts";
import { trustConfig } from "../git/trusted-config.ts";
import { findPlan } from "../plan/plan-file.ts";
import { Copier } from "./copy.ts";
import { listEmptyFolders, listSource } from "./listing.ts";
import { isWithin, Roots } from "./paths.ts";
import { GIB, LIMITS } from "./provision.ts";

interface CopyOptions {
  /** The user's own files, whose history the copy gets. */
  project: string;
  /** Where the files come from: the project, or a checkout of it in which no model has worked. */
  source: string;
  target: string;
  env: Env;
  signal: AbortSignal;
}

/** Copies all that git does not ignore. `provision` adds the rest. */
export async function copyWorkTree(options: CopyOptions): Promise<void> {
  const { source, target, env, signal } = options;
  await removeFolder(target);
  mkdirSync(dirname(target), { recursive: true });
  const head = await createRepository(options);
  const roots = new Roots(source, target);
  const { tracked, uncommitted, submodules } = await listSource(roots, env);
  const plan = findPlan(roots.source)?.slice(roots.source.length + 1);
  const copier = new Copier(roots, signal, { asItIs: true });
  const isTracked = new Set(tracked);
  const room = { ...LIMITS.other };

  for (const path of new Set([...tracked, ...uncommitted, ...(plan ? [plan] : [])])) {
    const [from, to] = [join(roots.source, path), join(roots.target, path)];
    if (!statOf(from) || statOf(to) || realPath(dirname(from)) !== dirname(from)) continue;
    mkdirSync(dirname(to), { recursive: true });
    // A submodule is left to `provision`. Git lists by themselves the files of a folder that has replaced a file.
    if (submodules.includes(path)) mkdirSync(to);
    if (isTracked.has(path) && statOf(from)?.isDirectory()) continue;
    const found = await copier.survey(path, isTracked.has(path) ? { bytes: Infinity, files: Infinity } : room);
    if (!found)
      throw new GoalError(
        `Each attempt gets a copy of your files, and those that git neither tracks nor ignores pass ${LIMITS.other.bytes / GIB} GiB or ${LIMITS.other.files} files at ${path}. Name what is not source in .gitignore.`,
      );
    await copier.copy(found.entries);
    if (isTracked.has(path)) continue;
    room.bytes -= found.bytes;
    room.files -= found.files;
  }
  for (const path of await listEmptyFolders(roots.source, env)) mkdirSync(join(target, path), { recursive: true });
  if (!head) return;
  const own = new Repository(target, env);
  await own.git(["reset", "--quiet", head, "--"]);
  // Otherwise each `git status` would read every file.
  await unlessRefused(own.git(["update-index", "-q", "--refresh"]));
}

/** Resolves to the commit that the source is on, if it has one. */
async function createRepository({ project, source, target, env }: CopyOptions): Promise<string | undefined> {
  if (env.HOME && isWithin(project, realPath(env.HOME)))
    throw new GoalError("Each attempt gets a copy of the project, and this is your home folder. Start in a project.");
  const head = await unlessRefused(new Repository(source, env).head());
  if (head) await new Repository(project, env).clone(target);
  else {
    await runGit(["init", "--quiet", "--template=", "--", target], { cwd: dirname(target), env });
    // By this the sandbox knows which original to hide from the checks.
    await runGit(["config", "remote.origin.url", project], { cwd: target, env });
  }
  trustConfig(target);
  return head;
}
