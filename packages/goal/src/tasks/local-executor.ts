import { copyFileSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { removeFolder } from "../git/remove-folder.ts";
import { Repository } from "../git/repository.ts";
import { type Env, GitError, unlessRefused } from "../git/run-git.ts";
import { findPlan } from "../plan/plan-file.ts";
import type { Task } from "../plan/task.ts";
import { runSetup } from "../setup-command.ts";
import type { OpenWorker, Worker } from "../worker.ts";
import { type Kept, keepWork, keptWork } from "./kept-work.ts";
import { Merger } from "./merger.ts";
import { ABORTED, workInRounds } from "./rounds.ts";
import { type Attempt, slots, type TaskExecutor } from "./scheduler.ts";
import { TaskCheckout } from "./task-checkout.ts";

export interface Restored {
  path: string;
  savedAs?: string;
}

export interface TaskGuard {
  hooks: Hooks;
  restore(): Promise<Restored[]>;
}

export interface LocalOptions {
  /** The repository that is worked in: the user's, or a `BranchCheckout`. */
  root: string;
  /** The folder of PLAN.md, in `root`. Workers start at the same place in their checkouts. */
  cwd: string;
  goal: string;
  /** For the checkouts, and for what lets a later call recover. The same for every call of a goal. */
  folder: string;
  setup?: string;
  /** The commit that the goal began at, on which `setup` runs. */
  start?: string;
  /** For each `verify:`. */
  timeoutSeconds: number;
  env: Env;
  openWorker: OpenWorker;
  /** Asked once for each checkout, after `setup`. */
  guard(root: string): TaskGuard;
  signal: AbortSignal;
}

type Work = string | undefined;

/** Runs each task on this machine, in a checkout of its own. */
export class LocalExecutor implements TaskExecutor<Work> {
  readonly restored: Restored[] = [];
  readonly #merger: Merger;
  /** Git locks all branches to delete one, and two ids may want the same name. */
  readonly #inTurn = slots(1);
  readonly #options: LocalOptions;
  readonly #onRound: (task: Task, round: number) => void;
  readonly #repository: Repository;
  readonly #checkouts: string;

  constructor(options: LocalOptions, onRound: (task: Task, round: number) => void) {
    this.#options = options;
    this.#onRound = onRound;
    this.#repository = new Repository(options.root, options.env);
    this.#checkouts = join(options.folder, "checkouts");
    this.#merger = new Merger(this.#repository, options.cwd, options.folder);
  }

  /** Clears up after a run that was killed. Resolves to the task whose merge it completed, if any. */
  async recover(): Promise<string | undefined> {
    await this.sweep();
    return this.#merger.recover();
  }

  kept(): Promise<Kept[]> {
    return keptWork(this.#repository);
  }

  /** Removes all checkouts. The work in those that a kill or an error left is kept. */
  async sweep(): Promise<void> {
    for (const name of existsSync(this.#checkouts) ? readdirSync(this.#checkouts) : []) {
      const checkout = TaskCheckout.reopen(this.#repository, join(this.#checkouts, name));
      if (!checkout) continue;
      const commit = existsSync(checkout.root) && (await unlessRefused(checkout.collect()))?.commit;
      if (commit) await keepWork(this.#repository, checkout.task, commit);
      await checkout.remove();
    }
    await removeFolder(this.#checkouts);
  }

  async run(task: Task, earlier?: string): Promise<Attempt<Work>> {
    const { root, cwd, openWorker, signal } = this.#options;
    if (signal.aborted) return { outcome: "stopped", stop: ABORTED };
    const plan = findPlan(realpathSync(cwd));
    if (!plan) return { outcome: "failed", reason: "PLAN.md has been removed." };
    const planPath = relative(realpathSync(root), plan).replaceAll(sep, "/");
    const checkout = await TaskCheckout.create(this.#repository, this.#checkouts, task, planPath);
    const copy = join(checkout.root, planPath);
    mkdirSync(dirname(copy), { recursive: true });
    rmSync(copy, { force: true });
    copyFileSync(plan, copy);

    const worker = await openWorker({ id: task.id, cwd: dirname(copy) });
    const { result, unmerged } = await this.#attempt(checkout, worker, earlier).finally(() => worker.close());
    if (unmerged) await this.#inTurn(() => keepWork(this.#repository, task, unmerged));
    await checkout.remove();
    return result;
  }

  merge(task: Task, work: Work): Promise<string | undefined> {
    return this.#inTurn(() => this.#merger.merge(task, work));
  }

  async #attempt(
    checkout: TaskCheckout,
    worker: Worker,
    earlier?: string,
  ): Promise<{ result: Attempt<Work>; unmerged?: string }> {
    const { goal, setup, start, env, timeoutSeconds, signal } = this.#options;
    const failure = setup && (await runSetup({ command: setup, start }, worker, signal, { root: checkout.root, env }));
    if (signal.aborted) return { result: { outcome: "stopped", stop: ABORTED } };
    if (failure) return { result: { outcome: "failed", reason: failure } };
    await checkout.begin({ afterSetup: Boolean(setup) });
    const guard = this.#guard(checkout.root);
    const onRound = (round: number) => this.#onRound(checkout.task, round);
    try {
      const result = await workInRounds({ goal, checkout, worker, guard, earlier, timeoutSeconds, signal, onRound });
      if (result.outcome === "verified") return { result, unmerged: result.work };
      await guard.restore();
      return { result, unmerged: (await checkout.collect()).commit };
    } catch (error) {
      if (signal.aborted)
        return { result: { outcome: "stopped", stop: ABORTED }, unmerged: (await checkout.collect()).commit };
      // The model can leave files that git will not take. That is this task's failure, and not the run's.
      if (error instanceof GitError) return { result: { outcome: "failed", reason: error.message } };
      throw error;
    }
  }

  #guard(root: string): TaskGuard {
    const guard = this.#options.guard(root);
    const restore = async () => {
      const restored = await guard.restore();
      this.restored.push(...restored);
      return restored;
    };
    return { hooks: guard.hooks, restore };
  }
}
