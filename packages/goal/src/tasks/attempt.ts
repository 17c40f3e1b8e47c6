import type { Restored } from "../checks/result.ts";
import { type Env, GitError } from "../git/run-git.ts";
import type { CheckoutGuard } from "../guard/verifier.ts";
import { runSetup } from "../setup-command.ts";
import { type TaskRoundOptions, workInRounds } from "./rounds.ts";
import { ABORTED, type Attempt } from "./scheduler.ts";

export interface AttemptOptions extends Omit<TaskRoundOptions, "guard"> {
  setup?: string;
  /** The commit that the goal began at, on which `setup` runs. */
  start?: string;
  env: Env;
  /** Runs after `setup`. Resolves to why the task cannot be done in this checkout, if so. */
  prepare?(): Promise<string | undefined>;
  /** Asked once for each checkout, after `setup`. */
  guard(root: string): Promise<CheckoutGuard>;
}

export interface AttemptResult {
  /** The work is a commit, unless the task passed with nothing changed. */
  result: Attempt<string | undefined>;
  /** A commit of what was done, verified or not. */
  unmerged?: string;
  restored: Restored[];
}

/** One attempt at a task, in a fresh checkout. */
export async function attemptTask(options: AttemptOptions): Promise<AttemptResult> {
  const { checkout, worker, setup, start, env, signal } = options;
  const restored: Restored[] = [];
  const stopped = { outcome: "stopped", stop: ABORTED } as const;
  const failure = setup && (await runSetup({ command: setup, start }, worker, signal, { root: checkout.root, env }));
  const obstacle = !failure && (await options.prepare?.());
  if (signal.aborted) return { result: stopped, restored };
  if (failure) return { result: { outcome: "failed", reason: failure }, restored };
  if (obstacle) return { result: { outcome: "failed", reason: obstacle, final: true }, restored };
  const guard = await options.guard(checkout.root);
  await checkout.begin();

  const restore = async () => {
    const files = await guard.restore();
    restored.push(...files);
    return files;
  };
  try {
    const result = await workInRounds({ ...options, guard: { ...guard, restore } });
    if (result.outcome === "verified") return { result, unmerged: result.work, restored };
    await restore();
    return { result, unmerged: (await checkout.collect()).commit, restored };
  } catch (error) {
    if (signal.aborted) return { result: stopped, unmerged: (await checkout.collect()).commit, restored };
    // The model can leave files that git will not take. That is this task's failure, and not the run's.
    if (error instanceof GitError) return { result: { outcome: "failed", reason: error.message }, restored };
    throw error;
  }
}
