// A clone in which one conversation works for as long as it lasts. In the user's repository it writes only objects, and
// a branch when it is asked to.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Provision, provision } from "./checkout/provision.ts";
import { rebuild } from "./checkout/rebuild.ts";
import { realPath, removeFolder } from "./disk.ts";
import { GoalError } from "./errors.ts";
import { freshBranchName } from "./git/branch-name.ts";
import { listChanges, writeTree } from "./git/changes.ts";
import { Repository } from "./git/repository.ts";
import { type Env, unlessRefused } from "./git/run-git.ts";
import { forgetConfig, trustConfig } from "./git/trusted-config.ts";
import { requireRepository } from "./git/work-tree.ts";
import type { GoalAgent } from "./ports.ts";
import { readStored, writeStored } from "./stored.ts";

interface State {
  /** The project's commit that it started from. */
  base: string;
  /** What it has been given that git does not carry. */
  provision?: Provision;
  /** Its files are out of the work tree, and in this tree object. */
  shelved?: string;
  /** Where it last put its branch. */
  published?: { branch: string; commit: string };
}

const ONLY = ["--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];

export class LastingCheckout {
  readonly root: string;
  readonly #user: Repository;
  readonly #own: Repository;

  constructor(project: string, folder: string, env: Env) {
    this.root = resolve(folder, "checkout");
    this.#user = new Repository(project, env);
    this.#own = new Repository(this.root, env);
  }

  /** Makes it if there is none, and brings back the files that `shrink` has put away. */
  async open(): Promise<void> {
    const state = this.#read();
    if (!state) return this.#create();
    if (!state.shelved) return;
    await this.#own.git(["read-tree", "-u", "--reset", state.shelved]);
    await this.#own.git(["reset", "--quiet"]);
    this.#save({ shelved: undefined });
  }

  /** Copies what git does not carry, unless that is done. `use` gets the variables for its commands. */
  async provide(subfolder: string, exec: GoalAgent["exec"], signal: AbortSignal, use: (env: Provision["env"]) => void) {
    const earlier = this.#read()?.provision;
    if (earlier) return use(earlier.env);
    const { root: source, env } = this.#user;
    // The model may have worked here before a `shrink`, and this file is written from outside the sandbox.
    const exclude = join(this.root, ".git/info/exclude");
    await this.#own.head();
    if (realPath(exclude) !== exclude) rmSync(dirname(exclude), { recursive: true, force: true });
    const provided = await provision({ source, target: this.root, env, commands: [], subfolder, signal });
    use(provided.env);
    await rebuild(provided.prepare, { exec }, { cwd: this.root, signal });
    this.#save({ provision: provided });
  }

  /** The commit that it started from, and the tree of its files now, committed or not. Nothing if there is none. */
  async range(): Promise<{ repository: Repository; from: string; to: string } | undefined> {
    const state = this.#read();
    return state && { repository: this.#own, from: state.base, to: state.shelved ?? (await this.#tree()) };
  }

  /** Commits what there is, and moves its branch in the project there. Resolves to nothing if nothing has changed. */
  async publish(message: string): Promise<string | undefined> {
    if (!this.#read()) return undefined;
    await this.open();
    const { base, published } = this.#read() as State;
    const tree = await this.#tree();
    if (!published && tree === (await this.#own.treeOf(base))) return undefined;
    let commit = await this.#own.head();
    if (tree !== (await this.#own.treeOf(commit))) commit = await this.#own.commitTree(tree, commit, message);
    await this.#own.git(["reset", "--quiet", commit]);
    const fetch = (branch: string) => this.#user.git(["fetch", ...ONLY, "--", this.root, `HEAD:refs/heads/${branch}`]);
    // Git refuses anything but a fast-forward, and a branch that is checked out. The work then gets a new one.
    const moved = published && (await unlessRefused(fetch(published.branch))) !== undefined;
    const branch = moved ? published.branch : await freshBranchName(this.#user.root, this.#user.env, message);
    if (!moved) await fetch(branch);
    this.#save({ published: { branch, commit } });
    return branch;
  }

  /** Frees its disk space. All that git does not ignore is kept, and one that holds no work is removed. */
  async shrink(): Promise<"removed" | "shelved"> {
    const state = this.#read();
    if (state?.shelved) return "shelved";
    if (!state || (await this.#isAsMade(state.base))) return this.#erase().then(() => "removed");
    const tree = await this.#tree();
    // So that no gc of the model's takes it.
    await this.#own.git(["update-ref", "refs/pi2/shelved", tree]);
    await this.#own.git(["clean", "--quiet", "-fdX"]);
    this.#save({ shelved: tree, provision: undefined });
    await this.#own.git(["read-tree", "--reset", tree]);
    await this.#own.git(["read-tree", "-u", "--reset", await this.#own.git(["mktree"])]);
    return "shelved";
  }

  async #isAsMade(base: string): Promise<boolean> {
    const ownCommits = await this.#own.git(["rev-list", "-1", "--all", "--not", base, "--remotes"]);
    return !ownCommits && (await this.#own.head()) === base && (await listChanges(this.#own)).length === 0;
  }

  /** Of the files as they are. The index stays as the model has it. */
  async #tree(): Promise<string> {
    const where = { variables: { GIT_INDEX_FILE: `${this.root}.index` } };
    try {
      await this.#own.git(["read-tree", await this.#own.git(["write-tree"]).catch(() => "HEAD")], where);
      return await writeTree(this.#own, await listChanges(this.#own, where), where);
    } finally {
      rmSync(where.variables.GIT_INDEX_FILE, { force: true });
    }
  }

  async #create(): Promise<void> {
    const { root, env } = this.#user;
    const base = await requireRepository(root, env).catch((error: unknown) => {
      if (!(error instanceof GoalError) || existsSync(join(root, ".git"))) throw error;
      throw new GoalError(`A checkout needs a git repository. Run "git init" in ${root} and commit.`);
    });
    await this.#erase();
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
    await this.#user.clone(this.root);
    trustConfig(this.root);
    await this.#own.git(["checkout", "--quiet", "--force", "-B", "work", base]);
    // Last, so that one which a kill left half made is made again.
    writeStored(`${this.root}.json`, { base });
  }

  #read(): State | undefined {
    return readStored<State>(`${this.root}.json`, "base");
  }

  #save(change: Partial<State>): void {
    writeStored(`${this.root}.json`, { ...this.#read(), ...change });
  }

  async #erase(): Promise<void> {
    rmSync(`${this.root}.json`, { force: true });
    await removeFolder(this.root);
    forgetConfig(this.root);
  }
}
