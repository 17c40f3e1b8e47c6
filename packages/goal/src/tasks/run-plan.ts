import { setMaxListeners } from "node:events";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { whyNotOwnCode } from "../checkout/diagnose.ts";
import { provision } from "../checkout/provision.ts";
import { rebuild } from "../checkout/rebuild.ts";
import type { Restored } from "../checks/result.ts";
import { removeFolder } from "../disk.ts";
import { GoalError } from "../errors.ts";
import type { WorkerStatus } from "../events.ts";
import { Repository } from "../git/repository.ts";
import { unlessRefused } from "../git/run-git.ts";
import { findPlan, readPlan } from "../plan/plan-file.ts";
import type { Task } from "../plan/task.ts";
import type { GoalPorts } from "../ports.ts";
import { type AttemptOptions, attemptTask } from "./attempt.ts";
import { type KeptBranch, keepWork, keptWork } from "./kept-work.ts";
import { taskMerger } from "./merger.ts";
import { ABORTED, type Attempt, type ScheduleResult, schedule, slots, taskStatusReporter } from "./scheduler.ts";
import { TaskCheckout } from "./task-checkout.ts";

interface RunPlanOptions extends Omit<AttemptOptions, "checkout" | "worker" | "earlier" | "onRound" | "prepare"> {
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
  workers: number;
  /** Gets the tasks that are running, and the one that has just changed. */
  onStatus(tasks: WorkerStatus[]): void;
}

interface PlanResult extends ScheduleResult {
  restored: Restored[];
  /** All the work that is unmerged now, also that of earlier calls and goals. */
  kept: KeptBranch[];
  /** Branches that an earlier call kept, and that are gone now that their task is merged. */
  dropped: string[];
}

/**
 * Runs the open tasks of PLAN.md as far as it can, commits each on the current branch and ticks it. It first clears up
 * after a call that was killed. A plan with `problems` is an error: they are for the model to correct beforehand.
 */
export async function runPlan(options: RunPlanOptions): Promise<PlanResult> {
  const { root, cwd, folder, openAgent, requireBranch, signal, setup, checks = [], variables } = options;
  // Every worker listens to it, and Node would take more than ten for a leak.
  setMaxListeners(0, signal);
  const repository = new Repository(root, options.env);
  const checkouts = join(folder, "checkouts");
  const merger = taskMerger(repository, cwd, folder);
  /** Git locks all branches to delete one, and two ids may want the same name. */
  const inTurn = slots(1);
  const restored: Restored[] = [];

  const keptBefore = await keptWork(repository);
  await sweep();
  const recovered = await merger.recover();

  const { tasks = [], problems = [] } = readPlan(cwd) ?? {};
  if (problems.length > 0) throw new GoalError(`PLAN.md cannot be run. ${problems.join(" ")}`);
  const show = taskStatusReporter(options.onStatus);

  const result = await schedule(tasks, { executor: { run, merge }, workers: options.workers, onState: show }).finally(
    sweep,
  );
  if (recovered) result.merged.unshift(recovered);
  const kept = await keptWork(repository);
  const dropped = keptBefore.map(({ branch }) => branch).filter((name) => !kept.some(({ branch }) => branch === name));
  return { ...result, restored, kept, dropped };

  /** Runs a task on this machine, in a checkout of its own. */
  async function run(task: Task, earlier?: string): Promise<Attempt<string | undefined>> {
    if (signal.aborted) return { outcome: "stopped", stop: ABORTED };
    await requireBranch?.();
    const plan = findPlan(realpathSync(cwd));
    if (!plan) return { outcome: "failed", reason: "PLAN.md has been removed." };
    const planPath = relative(realpathSync(root), plan).replaceAll(sep, "/");
    const checkout = await TaskCheckout.create(repository, checkouts, task, planPath);
    checkout.putPlan(plan);

    const subfolder = relative(checkout.root, checkout.cwd);
    const copy = { source: root, target: checkout.root, env: { ...options.env, ...variables }, subfolder };
    const commands = task.verify ? [task.verify] : [];
    const made = await provision({ ...copy, commands: [...checks, ...commands], filesOnly: Boolean(setup), signal });
    checkout.leaveOut(made.paths);

    const env = { ...variables, ...made.env };
    const worker = await openAgent({ root: checkout.root, cwd: checkout.cwd, env, task: task.id });
    const prepare = async () => {
      await rebuild(made.prepare, worker, { cwd: checkout.root, signal });
      return task.verify && whyNotOwnCode({ ...copy, provision: made, commands });
    };
    const onRound = (round: number) => show(task, "running", round);
    const attempt = attemptTask({ ...options, checkout, worker, earlier, onRound, prepare });
    const { result, unmerged, restored: putBack } = await attempt.finally(() => worker.close());
    restored.push(...putBack);
    if (unmerged) await inTurn(() => keepWork(repository, task, unmerged));
    await checkout.remove();
    return result;
  }

  function merge(task: Task, work: string | undefined): Promise<string | undefined> {
    return inTurn(async () => {
      await requireBranch?.();
      return merger.merge(task, work);
    });
  }

  /** Removes all checkouts. The work in those that a kill or an error left is kept. */
  async function sweep(): Promise<void> {
    for (const name of existsSync(checkouts) ? readdirSync(checkouts) : []) {
      const checkout = TaskCheckout.reopen(repository, join(checkouts, name));
      if (!checkout) continue;
      const commit = existsSync(checkout.root) && (await unlessRefused(checkout.collect()))?.commit;
      if (commit) await keepWork(repository, checkout.task, commit);
      await checkout.remove();
    }
    await removeFolder(checkouts);
  }
}
