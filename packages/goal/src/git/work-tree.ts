import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { shortList } from "@pi2/ai/text";
import { GoalError } from "../errors.ts";
import { isPlanPath } from "../plan/plan-file.ts";
import { type Change, listChanges, writeTree } from "./changes.ts";
import { type Leftovers, leftoversOf, withoutLeftovers } from "./leftovers.ts";
import { Repository } from "./repository.ts";
import { type Env, GitError, runGit, unlessRefused } from "./run-git.ts";

/** Resolves to the commit that HEAD is on. */
export async function requireRepository(root: string, env: Env): Promise<string> {
  await requireRecentGit(root, env);
  // Not one further up, such as that of the home folder's dotfiles.
  const bounded = { ...env, GIT_CEILING_DIRECTORIES: dirname(root) };
  await runGit(["rev-parse", "--show-toplevel"], { cwd: root, env: bounded }).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new GoalError(
      `--parallel and --branch need a git repository. Run "git init" in ${root} and commit. (${error.message})`,
    );
  });
  const head = await unlessRefused(new Repository(root, env).head());
  if (head) return head;
  throw new GoalError(
    `The repository ${root} has no commit to start from. Make one: git commit --allow-empty -m Start`,
  );
}

/** An older one would fail only when the work is done, and is fetched. */
async function requireRecentGit(cwd: string, env: Env): Promise<void> {
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(await runGit(["version"], { cwd, env })) ?? [];
  if (Number(major) < 2 || (Number(major) === 2 && Number(minor) < 29))
    throw new GoalError(`--parallel and --branch need git 2.29 or later, and this is ${version}. Update git.`);
}

export async function requireBranchName(branch: string, cwd: string, env: Env): Promise<void> {
  // Git would take "@{-1}" for the branch before, and answer with that name.
  if ((await unlessRefused(runGit(["check-ref-format", "--branch", branch], { cwd, env }))) === branch) return;
  throw new GoalError(`"${branch}" is not a name that git allows for a branch. Try one like pi2/fix-login.`);
}

/** `excuse` may take out the changes that do not matter. */
export async function requireCleanRepository(
  root: string,
  env: Env,
  excuse: (changes: Change[]) => Change[] = (changes) => changes,
): Promise<void> {
  await requireRepository(root, env);
  const changes = excuse(await listChanges(new Repository(root, env)));
  const paths = [...new Set(changes.map(({ path }) => path))].filter((path) => !isPlanPath(path));
  if (paths.length === 0) return;
  throw new GoalError(
    `There are uncommitted changes (${shortList(paths)}), which a checkout would lack. Commit or stash them first.`,
  );
}

/** Call after `--setup` and the baseline, before any model writes: what has changed so far is not work. */
export async function findLeftovers(root: string, env: Env): Promise<Leftovers> {
  return leftoversOf(root, await listChanges(new Repository(root, env)));
}

/** Commits all but PLAN.md and `leftovers` on the current branch. Resolves to the commit, if anything had changed. */
export async function commitAll(
  root: string,
  message: string,
  env: Env,
  leftovers: Leftovers = [],
): Promise<string | undefined> {
  const repository = new Repository(root, env);
  const changes = withoutLeftovers(root, await listChanges(repository), leftovers);
  const work = changes.filter(({ path }) => !isPlanPath(path));
  if (work.length === 0) return undefined;
  const plans = changes.filter(({ path, kind }) => isPlanPath(path) && kind !== "new").map(({ path }) => path);
  if (plans.length > 0) await repository.git(["reset", "--quiet", "HEAD", "--", ...plans]);
  const head = await repository.head();
  const tree = await writeTree(repository, work);
  if (tree === (await repository.treeOf(head))) return undefined;
  const commit = await repository.commitTree(tree, head, message);
  await repository.git(["update-ref", "-m", "pi2: commit", "HEAD", commit, head]);
  return commit;
}

/** Commits these files as they are, and nothing else that is staged. */
export async function commitOnly(repository: Repository, message: string, changes: Change[]): Promise<void> {
  if (changes.length === 0) return;
  const files = changes.map((change): Change => (change.kind === "staged" ? { ...change, kind: "modified" } : change));
  const head = await repository.head();
  const folder = mkdtempSync(join(tmpdir(), "pi2-index-"));
  const apart = { variables: { GIT_INDEX_FILE: join(folder, "index") } };
  const tree = await repository
    .git(["read-tree", head], apart)
    .then(() => writeTree(repository, files, apart))
    .finally(() => rmSync(folder, { recursive: true, force: true }));
  await writeTree(repository, files);
  if (tree === (await repository.treeOf(head))) return;
  const commit = await repository.commitTree(tree, head, message);
  await repository.git(["update-ref", "-m", "pi2: commit", "HEAD", commit, head]);
}
