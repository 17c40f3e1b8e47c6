import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Env, type GitOptions, runGit, unlessRefused } from "./run-git.ts";
import { isCheckout, restoreConfig } from "./trusted-config.ts";

export type RunOptions = Partial<Omit<GitOptions, "env">>;

/** The user's repository, or the checkout of a `--branch` run. */
export class Repository {
  readonly root: string;
  readonly env: Env;
  #identity?: Promise<{ name: string; email: string }>;

  constructor(root: string, env: Env) {
    this.root = resolve(root);
    this.env = env;
  }

  /** `cwd` is also the work tree. */
  async git(args: readonly string[], { cwd = this.root, variables, ...more }: RunOptions = {}): Promise<string> {
    if (isCheckout(this.root)) restoreConfig(this.root);
    const GIT_DIR = join(this.root, ".git");
    // Named outright, since a sandboxed command can add a `commondir` file that leads to a config of its own.
    const common = statSync(GIT_DIR, { throwIfNoEntry: false })?.isDirectory() ? { GIT_COMMON_DIR: GIT_DIR } : {};
    const location = { GIT_DIR, GIT_WORK_TREE: cwd, ...common };
    return runGit(args, { ...more, cwd, env: this.env, variables: { ...location, ...variables } });
  }

  head(): Promise<string> {
    return this.git(["rev-parse", "--verify", "HEAD"]);
  }

  tipOf(branch: string): Promise<string | undefined> {
    return unlessRefused(this.git(["rev-parse", "--verify", `refs/heads/${branch}`]));
  }

  async branches(): Promise<string[]> {
    return (await this.git(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).match(/.+/g) ?? [];
  }

  /** In this work tree, or in another of the repository. */
  async isCheckedOut(branch: string): Promise<boolean> {
    return (await this.git(["worktree", "list", "--porcelain"])).split("\n").includes(`branch refs/heads/${branch}`);
  }

  /** Git refuses a branch that is checked out. */
  async deleteBranch(branch: string): Promise<void> {
    await this.git(["branch", "--quiet", "-D", "--", branch]);
  }

  treeOf(commit: string): Promise<string> {
    return this.git(["rev-parse", "--verify", `${commit}^{tree}`]);
  }

  async contains(commit: string, tip = "HEAD"): Promise<boolean> {
    return (await unlessRefused(this.git(["merge-base", "--is-ancestor", commit, tip]))) !== undefined;
  }

  /** Makes a commit, and moves no branch. */
  async commitTree(tree: string, parents: string | string[], message: string): Promise<string> {
    const { name, email } = await this.identity();
    const variables: Record<string, string> = {};
    for (const role of ["AUTHOR", "COMMITTER"]) {
      variables[`GIT_${role}_NAME`] = this.env[`GIT_${role}_NAME`] || name;
      variables[`GIT_${role}_EMAIL`] = this.env[`GIT_${role}_EMAIL`] || email;
    }
    const args = ["commit-tree", tree, ...[parents].flat().flatMap((parent) => ["-p", parent])];
    return this.git(args, { input: `${message.replaceAll("\0", "")}\n`, variables });
  }

  /** The user's, where git has been told one. */
  identity(): Promise<{ name: string; email: string }> {
    const setting = (key: string) => unlessRefused(this.git(["config", key]));
    this.#identity ??= Promise.all([setting("user.name"), setting("user.email")]).then(([name, email]) => ({
      name: name || "pi2",
      email: email || this.env.EMAIL || "pi2@localhost",
    }));
    return this.#identity;
  }

  /** `wanted`, or that with a number, such that no branch has the name or lies below it. */
  async freeBranchName(wanted: string): Promise<string> {
    // A checkout's origin is the user's repository, to which its branches go in the end.
    const refs = await this.git(["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes/origin"]);
    const taken = refs.toLowerCase().match(/(?<=^refs\/(heads|remotes\/origin)\/).+/gm) ?? [];
    const isTaken = (name: string) => taken.some((ref) => `${ref}/`.startsWith(`${name.toLowerCase()}/`));
    let name = wanted;
    for (let number = 2; isTaken(name); number++) name = `${wanted}-${number}`;
    return name;
  }

  /** A clone at `path` that borrows its objects and has no files yet. Unlike a worktree, it cannot move our branches. */
  async clone(path: string): Promise<void> {
    const { name, email } = await this.identity();
    // A checkout lies in the data home, which the sandbox hides, so its clones borrow from where it does.
    const objects = isCheckout(this.root)
      ? ["--no-local", "--reference-if-able", await this.git(["config", "remote.origin.url"])]
      : ["--shared"];
    const settings = ["-c", `user.name=${name}`, "-c", `user.email=${email}`, "--origin=origin", "--template="];
    // As `git lfs install --local` leaves them.
    const lfs = await unlessRefused(this.git(["config", "--local", "--get-regexp", "^filter\\.lfs\\."]));
    for (const line of lfs?.split("\n") ?? []) settings.push("-c", line.replace(" ", "="));
    const args = ["clone", "--quiet", "--no-checkout", ...objects, ...settings, "--", this.root, path];
    await runGit(args, { cwd: this.root, env: this.env });
  }
}
