import { copyFileSync, cpSync, existsSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { removeFolder } from "../disk.ts";
import { GoalError } from "../errors.ts";
import { listChanges } from "../git/changes.ts";
import type { Leftovers } from "../git/leftovers.ts";
import { takeLfsObjects } from "../git/lfs.ts";
import { Repository } from "../git/repository.ts";
import { type Env, GitError, unlessRefused } from "../git/run-git.ts";
import { forgetConfig, trustConfig } from "../git/trusted-config.ts";
import { commitAll, findLeftovers, requireBranchName, requireRepository } from "../git/work-tree.ts";
import { findPlan, isPlanPath } from "../plan/plan-file.ts";
import { readStored, writeStored } from "../stored.ts";
import { NO_PROVISION, type Provision } from "./provision.ts";

/** How the branches that hold a task's unmerged work begin. */
export const TASK_BRANCH = "pi2-task-";

const REWORK =
  "Rework earlier changes\n\nThe model rewrote commits that were on the branch already. This commit\nhas the difference, so that the branch only moves forward.";
const UNFINISHED =
  "Keep unfinished work\n\nThe goal ended with these changes in its checkout. The checks have not\nshown them to be an improvement.";

interface BranchOptions {
  /** The root of the user's repository. */
  repo: string;
  /** The checkout goes in here. */
  folder: string;
  branch: string;
  env: Env;
  resume?: boolean;
  /** Where the branch starts if there is none; by default at HEAD. */
  start?: string;
  /** A folder that outlasts the checkout. PLAN.md is on no branch, so it waits there for a resume, with its ticks. */
  plans?: string;
  /** Gives a new checkout what git does not carry. */
  provide?(root: string): Promise<Provision>;
}

interface State {
  /** Where we last put the branch. */
  published: string;
  leftovers: Leftovers;
  provision?: Provision;
}

/** Where a `--branch` run works. In the user's repository it writes only objects, and branches of its own. */
export class BranchCheckout {
  readonly root: string;
  readonly #branch: string;
  readonly #plans?: string;
  readonly #user: Repository;
  readonly #own: Repository;
  #state: State = { published: "", leftovers: [] };
  #isNew = false;
  /** The branches of tasks that got another name in the user's repository, where theirs was taken. */
  readonly renamed = new Map<string, string>();

  private constructor({ repo, folder, branch, env, plans }: BranchOptions) {
    this.root = resolve(folder, "branch");
    this.#branch = branch;
    this.#plans = plans;
    this.#user = new Repository(repo, env);
    this.#own = new Repository(this.root, env);
  }

  static async open(options: BranchOptions): Promise<BranchCheckout> {
    const { repo, branch, env, resume } = options;
    const head = await requireRepository(repo, env);
    await requireBranchName(branch, repo, env);
    const checkout = new BranchCheckout(options);
    const tip = await checkout.#user.tipOf(branch);
    if (tip && !resume) {
      throw new GoalError(
        `The branch ${branch} exists already. Choose another name, or go on with its goal: pi2 resume ${branch}`,
      );
    }
    const state = resume ? readStored<State>(`${checkout.root}.json`, "published", "leftovers") : undefined;
    if (state) checkout.#state = state;
    else await checkout.#create(tip ?? options.start ?? head, tip, options);
    return checkout;
  }

  /** It was made by this run. Only a kill leaves one behind. */
  get isNew(): boolean {
    return this.#isNew;
  }

  get provision(): Provision {
    return this.#state.provision ?? NO_PROVISION;
  }

  /** Where it last put the branch. */
  get tip(): string {
    return this.#state.published;
  }

  get leftovers(): Leftovers {
    return this.#state.leftovers;
  }

  /**
   * Call after `--setup`, so that its changes are not committed. Not for a checkout left by a kill, which may hold
   * work.
   */
  async ignoreLeftovers(): Promise<void> {
    if (this.#isNew) this.#save({ leftovers: await findLeftovers(this.root, this.#own.env) });
  }

  /** Commits all but PLAN.md, and moves the branch. Resolves to its new tip, if it has moved. */
  async commit(message: string): Promise<string | undefined> {
    const before = this.#state.published;
    await this.#commit(message);
    await this.publish();
    return this.#state.published === before ? undefined : this.#state.published;
  }

  /** Moves the branch in the user's repository to the checkout's HEAD, and only ever forward. */
  async publish(): Promise<void> {
    const { published } = this.#state;
    let head = await this.#own.head();
    if (head === published) return;
    if (!(await this.#own.contains(published, head))) {
      // The model has amended or reset what the user may have seen.
      head = await this.#own.commitTree(await this.#own.treeOf(head), published, REWORK);
      await this.#own.git(["update-ref", "HEAD", head]);
    }
    await this.#fetch("HEAD", this.#branch).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      throw new GoalError(`Could not move ${this.#branch}: it is checked out, or has new commits. (${error.message})`);
    });
    this.#save({ published: head });
  }

  /** Carries over the branches of unmerged tasks. Resolves to the branch that holds any other unmerged work. */
  async remove({ keepUnmerged }: { keepUnmerged: boolean }): Promise<string | undefined> {
    const tasks = await this.#own.git(["for-each-ref", "--format=%(refname:lstrip=2)", `refs/heads/${TASK_BRANCH}*`]);
    for (const name of tasks.split("\n").filter((name) => name && name !== this.#branch)) {
      if ((await this.#user.tipOf(name)) === (await this.#own.tipOf(name))) continue;
      const free = await this.#user.freeBranchName(name);
      await this.#fetch(`refs/heads/${name}`, free);
      this.renamed.set(name, free);
    }
    let kept: string | undefined;
    if (keepUnmerged) {
      await this.#commit(UNFINISHED);
      if ((await this.#own.treeOf("HEAD")) !== (await this.#own.treeOf(this.#state.published))) {
        kept = await this.#user.freeBranchName(`${this.#branch}-unmerged`);
        await this.#fetch("HEAD", kept);
      }
    }
    if (this.#plans) await copyPlans(this.#own, this.#plans);
    await this.#erase();
    return kept;
  }

  /** For a goal that never began. Its branch goes too, so that the same command can be given again. */
  async abandon(): Promise<void> {
    await this.#erase();
    await this.removeBranch();
  }

  /** Unless the user has moved it, or has it checked out. Resolves to whether it did. */
  async removeBranch(): Promise<boolean> {
    if ((await this.#user.tipOf(this.#branch)) !== this.#state.published) return false;
    return (await unlessRefused(this.#user.deleteBranch(this.#branch).then(() => true))) ?? false;
  }

  async #create(start: string, tip: string | undefined, { provide, resume }: BranchOptions): Promise<void> {
    await this.#erase();
    const ref = `refs/heads/${this.#branch}`;
    if (await this.#user.isCheckedOut(this.#branch)) {
      throw new GoalError(`The branch ${this.#branch} is checked out, so it cannot be moved. Switch to another first.`);
    }
    // With the old value, so that of two goals which start at once under one name, one is refused.
    await this.#user.git(["update-ref", "-m", "pi2: start", ref, start, tip ?? ""]).catch((error: unknown) => {
      throw new GoalError(`Could not create the branch ${this.#branch}. Choose another name. (${messageOf(error)})`);
    });
    mkdirSync(dirname(this.root), { recursive: true });
    await this.#user.clone(this.root);
    trustConfig(this.root);
    await this.#own.git(["checkout", "--quiet", "--force", "-B", this.#branch, start]);
    if (this.#plans && existsSync(this.#plans)) cpSync(this.#plans, this.root, { recursive: true });
    else await copyPlans(this.#user, this.root);
    this.#state.published = start;
    const provision = await provide?.(this.root).catch(async (error: unknown) => {
      await (resume ? this.#erase() : this.abandon());
      throw error;
    });
    // Last, so that a checkout which a kill left half made is made again.
    this.#save({ provision });
    this.#isNew = true;
  }

  async #commit(message: string): Promise<void> {
    await commitAll(this.root, message, this.#own.env, this.#state.leftovers);
  }

  /** Git refuses anything but a fast-forward, and a branch that is checked out. */
  async #fetch(source: string, branch: string): Promise<void> {
    const only = ["--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];
    await takeLfsObjects(this.#user, this.root);
    await this.#user.git(["fetch", ...only, "--", this.root, `${source}:refs/heads/${branch}`]);
  }

  #save(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    writeStored(`${this.root}.json`, this.#state);
  }

  async #erase(): Promise<void> {
    rmSync(`${this.root}.json`, { force: true });
    await removeFolder(this.root);
    forgetConfig(this.root);
  }
}

/** Those that a clone would lack. */
async function copyPlans(source: Repository, target: string): Promise<void> {
  const changed = (await listChanges(source)).map(({ path }) => path).filter(isPlanPath);
  // An ignored plan is no change.
  const plan = findPlan(source.root);
  for (const path of plan ? [basename(plan), ...changed] : changed) {
    const [from, to] = [join(source.root, path), join(target, path)];
    rmSync(to, { force: true });
    if (!lstatSync(from, { throwIfNoEntry: false })?.isFile()) continue;
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(from, to);
  }
}
