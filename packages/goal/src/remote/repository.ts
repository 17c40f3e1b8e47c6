import { mkdirSync, rmSync } from "node:fs";
import { GoalError } from "../errors.ts";
import { Repository } from "../git/repository.ts";
import { type Env, GitError } from "../git/run-git.ts";
import type { GitRemote } from "./contract.ts";

/** The remote did not answer, or refused a ref. Another try may work. */
export class RemoteError extends GoalError {}

/** Whatever the user's git config says, only the refs that are named move. */
const PUSH = ["push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
const FETCH = ["fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];
/** A stored folder comes back byte for byte. */
const VERBATIM = ["-c", "core.autocrlf=false", "-c", "core.attributesFile=/dev/null"];
const REFS_A_PUSH = 500;
/** Git itself would wait for ever on a connection that has gone silent. */
const CONTACT_MS = 60 * 60_000;

/** Ids come from other machines, and git must not take one for an option. */
export function commitId(text: string): string {
  if (/^[\da-f]{40,64}$/.test(text)) return text;
  throw new GoalError(`"${text}" is not the id of a commit.`);
}

/** A repository that exchanges the commits of one run with a remote. Each commit has a ref of its own, which never moves. */
export class RemoteRepository extends Repository {
  readonly gitRemote: GitRemote;
  readonly refs: string;

  constructor(root: string, env: Env, gitRemote: GitRemote) {
    super(root, env);
    if (!/^\w[\w-]*$/.test(gitRemote.run)) throw new GoalError(`"${gitRemote.run}" is not the name of a run.`);
    this.gitRemote = gitRemote;
    this.refs = `refs/pi2/${gitRemote.run}/`;
  }

  /** That of whoever started the goal. */
  override async identity() {
    return this.gitRemote.author;
  }

  refOf(commit: string): string {
    return `${this.refs}c-${commitId(commit)}`;
  }

  async send(...commits: string[]): Promise<void> {
    const refspecs = commits.map((commit) => `${commit}:${this.refOf(commit)}`);
    await this.#contact(PUSH, refspecs);
  }

  async fetch(refspecs: string[]): Promise<void> {
    await this.#contact(FETCH, refspecs);
  }

  /** Makes sure that these commits of the run are here. */
  async obtain(...commits: string[]): Promise<void> {
    await this.fetch(commits.map((commit) => this.refOf(commit)));
  }

  /** The text that `pi2-note COMMIT` refers to. Any other text is returned as it is. */
  async readNote(text: string): Promise<string> {
    const commit = /^pi2-note ([\da-f]+)$/.exec(text)?.[1];
    if (!commit) return text;
    await this.obtain(commit);
    return (await this.git(["cat-file", "commit", commit])).replace(/^.*?\n\n/s, "");
  }

  async hasBranch(branch: string): Promise<boolean> {
    return (await this.#list(`refs/heads/${branch}`)).length > 0;
  }

  /** Git refuses anything but a new branch or a fast-forward. */
  async publish(commit: string, branch: string): Promise<void> {
    await this.#contact(PUSH, [`${commit}:refs/heads/${branch}`]).catch((error: Error) => {
      throw /\[(remote )?rejected\]/.test(error.message) ? new GoalError(error.message) : error;
    });
  }

  /** Removes the run's refs from the remote. */
  async clear(): Promise<void> {
    const deletions = (await this.#list(`${this.refs}*`)).map((ref) => `:${ref}`);
    while (deletions.length > 0) await this.#contact(PUSH, deletions.splice(0, REFS_A_PUSH));
  }

  /** Makes a commit of all that is in `folder`, and of nothing else. */
  async store(folder: string, parent: string, message: string): Promise<string> {
    const tree = await this.#inFolder(folder, ["add", "--all", "--force"], ["write-tree"]);
    return this.commitTree(tree, parent, message);
  }

  async unpack(commit: string, folder: string): Promise<void> {
    await this.#inFolder(folder, ["read-tree", "--reset", "-u", "--no-sparse-checkout", commit]);
  }

  async #inFolder(cwd: string, ...commands: string[][]): Promise<string> {
    const variables = { GIT_INDEX_FILE: `${cwd}.index` };
    mkdirSync(cwd, { recursive: true });
    let output = "";
    for (const args of commands) output = await this.git([...VERBATIM, ...args], { cwd, variables });
    rmSync(variables.GIT_INDEX_FILE, { force: true });
    return output;
  }

  async #list(pattern: string): Promise<string[]> {
    const refs = (await this.#contact(["ls-remote", "--refs"], [pattern])).match(/(?<=\t).+/g) ?? [];
    // Git also matches a pattern against the end of a name.
    return refs.filter((ref) => ref.startsWith(pattern.replace(/\*$/, "")));
  }

  #contact(command: string[], refspecs: string[]): Promise<string> {
    return this.git([...command, "--", this.gitRemote.url, ...refspecs], { timeoutMs: CONTACT_MS }).catch(
      (error: unknown) => {
        throw error instanceof GitError ? new RemoteError(`The remote ${this.gitRemote.url}: ${error.message}`) : error;
      },
    );
  }
}
