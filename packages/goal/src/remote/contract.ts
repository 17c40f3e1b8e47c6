// What passes between the machines of a goal. It is all plain data, and may be stored by whatever carries it.
import type { Baseline, Restored, Verification } from "../checks/result.ts";
import type { GoalEvent, GoalStatus } from "../events.ts";
import type { TestChanges } from "../guard/verifier.ts";
import type { PlanData } from "../parallel-round.ts";
import type { Task } from "../plan/task.ts";
import type { Ending } from "../report.ts";
import type { StoredReview } from "../reviewer/reviews.ts";
import type { RoundWork } from "../rounds.ts";
import type { GoalState } from "../state.ts";
import type { AttemptResult } from "../tasks/attempt.ts";

/** The git remote that holds a run's code. */
export interface GitRemote {
  url: string;
  /** The name of the run, and of its folder of refs. */
  run: string;
  author: { name: string; email: string };
}

/** The state of the work: a commit of the code, and a child of it that holds only PLAN.md. */
export interface Revision {
  head: string;
  id: string;
}

export interface RemoteRun {
  gitRemote: GitRemote;
  revision: Revision;
  /** The cluster's HOST:PORT. */
  address: string;
  /** How often the goal has been resumed after it ended. Each time starts a new workflow. */
  resumeCount: number;
  /** The cluster has taken the latest. */
  started: boolean;
  /** The names of what the user chose. An endpoint is never among them, since a worker's key would go there. */
  model: { provider?: string; model?: string; reasoning?: string };
  /** From the baseline on: a commit of the guard's folder. */
  guard?: string;
  protectedFiles: string[];
  plan?: PlanData;
  /** The last attempt at each task that is not merged. */
  unmerged: { task: Task; commit: string }[];
}

/** What every job that needs a checkout is told. */
export interface JobRequest
  extends Pick<GoalState, "spec" | "subfolder" | "confinement">,
    Pick<RemoteRun, "gitRemote" | "revision" | "guard" | "model"> {
  /** The commit that the goal began at. */
  start: string;
}

/**
 * The steps of a goal that do I/O. Each may run on any machine, and more than once: it only adds commits under their
 * own ids, and the result that is used decides which of them count.
 */
export interface Jobs {
  baseline(request: JobRequest): Promise<{
    verification: Baseline;
    guard: string;
    protectedFiles: string[];
    plan?: PlanData;
  }>;
  lead(
    request: JobRequest & { state: GoalState; planning: boolean },
  ): Promise<
    { work: RoundWork; revision: Revision; plan?: PlanData } & Pick<GoalState, "refused" | "asked" | "summary">
  >;
  task(
    request: JobRequest & { task: Task; earlier?: string; needsProof: boolean },
  ): Promise<AttemptResult & Pick<GoalState, "refused">>;
  /** `revision` lacks the edits that the guard put back. */
  check(
    request: JobRequest & { escalations: number; examine: boolean },
  ): Promise<{ verification: Verification; revision: Revision; canEscalate: boolean }>;
  review(request: JobRequest & { state: GoalState }): Promise<StoredReview>;
  merge(
    request: Pick<JobRequest, "gitRemote" | "revision"> & { task: Task; work?: string },
  ): Promise<Revision | { conflict: string }>;
  /**
   * Moves the branch to the work. Unless that was `judged`, it first reverts the changes that `last` has not verified.
   */
  deliver(request: JobRequest & { judged: boolean; last?: Verification }): Promise<Delivery>;
}

export interface Delivery {
  revision: Revision;
  tests: TestChanges;
  restored: Restored[];
}

/** All that there is to show. */
export interface RunView {
  /** The first status, and each later one that has a text. */
  said: GoalEvent[];
  now?: GoalStatus;
  /** Why a job is being tried again, if one is. */
  retryReason?: string;
}

export interface RunResult {
  ending: Ending;
  state: GoalState;
  said: GoalEvent[];
  /** Nothing if the remote's branch was not moved. */
  delivery?: Delivery;
}
