import { copyFileSync, cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersOf, removeFolder } from "../disk.ts";
import { type Change, listChanges, undoChanges, writeTree } from "../git/changes.ts";
import { type Leftovers, leftoversOf, withoutLeftovers } from "../git/leftovers.ts";
import { Repository, type RunOptions } from "../git/repository.ts";
import type { Task } from "../plan/task.ts";
import { readStored, writeStored } from "../stored.ts";
import { commitWork, slug } from "./kept-work.ts";
import { Ownership } from "./ownership.ts";

/** Enough to save the work of a run that was killed. */
interface CheckoutRecord {
  task: Task;
  /** PLAN.md, from the root. */
  plan: string;
  base: string;
  leftovers: Leftovers;
  /** Files and folders that are never work. */
  provided?: string[];
}

/**
 * A clone for one attempt at a task. Its .git is there for the model alone: the harness reads the files through the
 * repository that they came from, with an index of its own, so nothing that is written into that .git has any effect.
 */
export class TaskCheckout {
  readonly root: string;
  /** The folder of PLAN.md. */
  readonly cwd: string;
  readonly task: Task;
  readonly ownership: Ownership;
  readonly #repository: Repository;
  readonly #folder: string;
  readonly #origin: CheckoutRecord;

  private constructor(repository: Repository, folder: string, origin: CheckoutRecord) {
    this.root = join(folder, "tree");
    this.cwd = dirname(join(this.root, origin.plan));
    this.task = origin.task;
    this.ownership = new Ownership(origin.task, this.root, origin.plan);
    this.#repository = repository;
    this.#folder = folder;
    this.#origin = origin;
  }

  static async create(repository: Repository, parent: string, task: Task, plan: string): Promise<TaskCheckout> {
    mkdirSync(parent, { recursive: true });
    const folder = realpathSync(mkdtempSync(join(parent, `${slug(task.id)}-`)));
    const root = join(folder, "tree");
    await repository.clone(root);
    const base = await new Repository(root, repository.env).head();
    const checkout = new TaskCheckout(repository, folder, { task, plan, base, leftovers: [] });
    await repository.git(["read-tree", "--reset", "-u", "--no-sparse-checkout", base], checkout.#with("index"));
    checkout.#copyIndex("tree/.git/index");
    return checkout;
  }

  /** What a killed run left in `folder`, if work had begun there. */
  static reopen(repository: Repository, folder: string): TaskCheckout | undefined {
    const origin = readStored<CheckoutRecord>(join(folder, "task.json"), "task", "base");
    return origin && new TaskCheckout(repository, folder, origin);
  }

  /** Gives the model a copy of the plan in `file`, or none. */
  putPlan(file: string | undefined): void {
    const copy = join(this.root, this.#origin.plan);
    mkdirSync(this.cwd, { recursive: true });
    rmSync(copy, { force: true });
    if (file) copyFileSync(file, copy);
  }

  /** Keeps these out of the task's commit, whether or not git ignores them. */
  leaveOut(paths: string[]): void {
    this.#origin.provided = paths;
  }

  /** Runs `action` on the files of another commit. Only for before work begins. */
  async at<Result>(commit: string, action: () => Promise<Result>): Promise<Result> {
    const show = (which: string) => this.#repository.git(["read-tree", "--reset", "-u", which], this.#with("index"));
    await show(commit);
    return action().finally(() => show(this.#origin.base));
  }

  /** Whatever differs from here on is the task's work. */
  async begin(): Promise<void> {
    this.#origin.leftovers = leftoversOf(this.root, await this.#changes());
    writeStored(join(this.#folder, "task.json"), this.#origin);
  }

  /** Undoes the changes that the task may not make, and commits the others, on no branch. */
  async collect(wanted: (path: string) => boolean = () => true): Promise<{ commit?: string; undone: string[] }> {
    const { ownership } = this;
    const changes = (await this.#changes()).filter(({ path }) => !ownership.isPlan(path) && wanted(path));
    const strays = changes.filter(({ path }) => !ownership.allows(path));
    await undoChanges(this.#repository, strays, this.#with("index"));
    const undone = strays.map(({ path }) => path);
    const owned = changes.filter(({ path }) => ownership.allows(path));
    if (owned.length === 0) return { undone };
    this.#copyIndex("next-index");
    const tree = await writeTree(this.#repository, owned, this.#with("next-index"));
    return { commit: await commitWork(this.#repository, this.task, tree, this.#origin.base), undone };
  }

  async remove(): Promise<void> {
    // This goes first, or a half-removed tree would look like work.
    rmSync(join(this.#folder, "task.json"), { force: true });
    await removeFolder(this.#folder);
  }

  async #changes(): Promise<Change[]> {
    const provided = new Set(this.#origin.provided);
    const changes = (await listChanges(this.#repository, this.#with("index"))).filter(
      ({ path, kind }) => kind !== "staged" && ![path, ...foldersOf(path)].some((each) => provided.has(each)),
    );
    return withoutLeftovers(this.root, changes, this.#origin.leftovers, (path) => this.ownership.names(path));
  }

  #with(index: string): RunOptions {
    return { cwd: this.root, variables: { GIT_INDEX_FILE: join(this.#folder, index) } };
  }

  /** With its time, by which git knows which files may have changed in the second in which it was written. */
  #copyIndex(to: string): void {
    rmSync(join(this.#folder, `${to}.lock`), { force: true });
    cpSync(join(this.#folder, "index"), join(this.#folder, to), { preserveTimestamps: true });
  }
}
