import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { whyNotOwnCode } from "../checkout/diagnose.ts";
import { provision } from "../checkout/provision.ts";
import { rebuild } from "../checkout/rebuild.ts";
import type { Restored } from "../checks/result.ts";
import { removeFolder } from "../disk.ts";
import { Repository } from "../git/repository.ts";
import { unlessRefused } from "../git/run-git.ts";
import { findPlan } from "../plan/plan-file.ts";
import type { Task } from "../plan/task.ts";
import type { GoalPorts } from "../ports.ts";
import { type AttemptOptions, attemptTask } from "./attempt.ts";
import { type KeptBranch, keepWork, keptWork } from "./kept-work.ts";
import { Merger } from "./merger.ts";
import { ABORTED, type Attempt, slots, type TaskExecutor } from "./scheduler.ts";
import { TaskCheckout } from "./task-checkout.ts";

export interface LocalOptions extends Omit<AttemptOptions, "checkout" | "worker" | "earlier" | "onRound" | "prepare"> {
  /** The repository that is worked in: the user's, or a `BranchCheckout`. */
  root: string;
  /** The folder of PLAN.md, in `root`. Workers start at the same place in their checkouts. */
  cwd: string;
  /** For the checkouts, and for what lets a later call recover. The same for every call of a goal. */
  folder: string;
  openAgent: GoalPorts["openAgent"];
  /** The goal's checks, which a worker may run too. */
  checks?: readonly string[];
  /** The variables that commands need in `root`. */
  variables?: Record<string, string>;
  /** Rejects if the user has left the branch that gets the commits. */
  requireBranch?(): Promise<void>;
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

  kept(): Promise<KeptBranch[]> {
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
    const { root, cwd, openAgent, requireBranch, signal, setup, checks = [], variables } = this.#options;
    if (signal.aborted) return { outcome: "stopped", stop: ABORTED };
    await requireBranch?.();
    const plan = findPlan(realpathSync(cwd));
    if (!plan) return { outcome: "failed", reason: "PLAN.md has been removed." };
    const planPath = relative(realpathSync(root), plan).replaceAll(sep, "/");
    const checkout = await TaskCheckout.create(this.#repository, this.#checkouts, task, planPath);
    checkout.putPlan(plan);

    const subfolder = relative(checkout.root, checkout.cwd);
    const copy = { source: root, target: checkout.root, env: { ...this.#options.env, ...variables }, subfolder };
    const commands = task.verify ? [task.verify] : [];
    const made = await provision({ ...copy, commands: [...checks, ...commands], filesOnly: Boolean(setup), signal });
    checkout.leaveOut(made.paths);

    const env = { ...variables, ...made.env };
    const worker = await openAgent({ root: checkout.root, cwd: checkout.cwd, env, task: task.id });
    const prepare = async () => {
      await rebuild(made.prepare, worker, { cwd: checkout.root, signal });
      return task.verify && whyNotOwnCode({ ...copy, provision: made, commands });
    };
    const onRound = (round: number) => this.#onRound(task, round);
    const attempt = attemptTask({ ...this.#options, checkout, worker, earlier, onRound, prepare });
    const { result, unmerged, restored } = await attempt.finally(() => worker.close());
    this.restored.push(...restored);
    if (unmerged) await this.#inTurn(() => keepWork(this.#repository, task, unmerged));
    await checkout.remove();
    return result;
  }

  merge(task: Task, work: Work): Promise<string | undefined> {
    return this.#inTurn(async () => {
      await this.#options.requireBranch?.();
      return this.#merger.merge(task, work);
    });
  }
}
