import { rmSync } from "node:fs";
import { join } from "node:path";
import { TASK_BRANCH } from "../git/branch-checkout.ts";
import { readJson, writeJson } from "../git/json-file.ts";
import type { Repository } from "../git/repository.ts";
import { GitError, unlessRefused } from "../git/run-git.ts";
import { aFew } from "../git/work-tree.ts";
import { tickTask } from "../plan/plan-file.ts";
import type { Task } from "../plan/task.ts";
import { slots } from "./scheduler.ts";
import { commitMessage, slug } from "./task-checkout.ts";

/** Each entry is written before the change to the repository that it describes. */
interface Ledger {
  kept: { id: string; branch: string; commit: string }[];
  merging?: { task: Task; commit: string };
}

/** Holds each task's work on a branch until it is merged, and merges it exactly once. */
export class Merger {
  readonly #repository: Repository;
  readonly #planFolder: string;
  readonly #folder: string;
  readonly #inTurn = slots(1);
  #ledger: Ledger;

  constructor(repository: Repository, planFolder: string, folder: string) {
    this.#repository = repository;
    this.#planFolder = planFolder;
    this.#folder = folder;
    this.#ledger = readJson<Ledger>(join(folder, "ledger.json")) ?? { kept: [] };
  }

  get kept(): { id: string; branch: string }[] {
    return this.#ledger.kept.map(({ id, branch }) => ({ id, branch }));
  }

  /** Completes the merge in which a run was killed. Resolves to its task, if it went in. */
  async recover(): Promise<string | undefined> {
    const { merging } = this.#ledger;
    if (!merging) return undefined;
    return (await this.#land(merging.task, merging.commit)) === undefined ? merging.task.id : undefined;
  }

  /** Takes the place of the task's earlier attempt, which stays in the branch's reflog. */
  keep({ id }: Task, commit: string): Promise<void> {
    return this.#inTurn(async () => {
      const branch = (await this.#branchOf(id)) ?? (await this.#repository.freeBranchName(TASK_BRANCH + slug(id)));
      this.#save({ kept: [...this.#ledger.kept.filter((one) => one.id !== id), { id, branch, commit }] });
      await this.#repository.git(["update-ref", "--create-reflog", `refs/heads/${branch}`, commit]);
    });
  }

  /** Adds one commit to the current branch and ticks the task, or resolves to the conflict. */
  merge(task: Task, work: string | undefined): Promise<string | undefined> {
    return this.#inTurn(async () => {
      const repository = this.#repository;
      const head = await repository.head();
      if (!work) return this.#land(task, head);
      // Whole files only: tasks that run together share none, and lines that merge cleanly were never verified together.
      const GIT_INDEX_FILE = join(this.#folder, "merge-index");
      for (const stale of [GIT_INDEX_FILE, `${GIT_INDEX_FILE}.lock`]) rmSync(stale, { force: true });
      const apart = (...args: string[]) => repository.git(args, { variables: { GIT_INDEX_FILE } });
      try {
        await apart("read-tree", "-i", "-m", "--aggressive", `${work}^`, head, work);
        const tree = await unlessRefused(apart("write-tree"));
        if (!tree) {
          const paths = (await apart("ls-files", "-z", "--unmerged")).match(/(?<=\t)[^\0]+/g);
          return `Its changes conflict with newer commits, in ${aFew([...new Set(paths)])}.`;
        }
        if (tree === (await repository.treeOf(head))) return await this.#land(task, head);
        return await this.#land(task, await repository.commitTree(tree, head, commitMessage(task)));
      } finally {
        rmSync(GIT_INDEX_FILE, { force: true });
      }
    });
  }

  /** Safe to repeat from any point: going forward to a commit that is there already does nothing. */
  async #land(task: Task, commit: string): Promise<string | undefined> {
    this.#save({ merging: { task, commit } });
    const plainly = ["--quiet", "--no-squash", "--no-autostash", "--no-verify-signatures", "--no-overwrite-ignore"];
    try {
      await this.#repository.git(["merge", "--ff-only", ...plainly, commit]);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      if (!(await this.#repository.contains(commit))) {
        this.#save({ merging: undefined });
        return `Its changes conflict with what is in ${this.#repository.root}: ${error.message}`;
      }
    }
    tickTask(this.#planFolder, task);
    const branch = await this.#branchOf(task.id);
    if (branch) await unlessRefused(this.#repository.git(["branch", "--quiet", "-D", branch]));
    this.#save({ merging: undefined, kept: this.#ledger.kept.filter(({ id }) => id !== task.id) });
    return undefined;
  }

  /** A branch to which the user has added is no longer ours to move or delete. */
  async #branchOf(id: string): Promise<string | undefined> {
    const kept = this.#ledger.kept.find((one) => one.id === id);
    return kept && (await this.#repository.tipOf(kept.branch)) === kept.commit ? kept.branch : undefined;
  }

  #save(change: Partial<Ledger>): void {
    this.#ledger = { ...this.#ledger, ...change };
    const path = join(this.#folder, "ledger.json");
    if (this.#ledger.merging || this.#ledger.kept.length > 0) writeJson(path, this.#ledger);
    else rmSync(path, { force: true });
  }
}
