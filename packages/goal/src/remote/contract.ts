// What passes between the machines of a goal. It is all plain data, and may be stored by whatever carries it.
import type { Verification } from "../checks/result.ts";
import type { Work } from "../course.ts";
import type { GoalEvent, GoalStatus } from "../events.ts";
import type { Outline } from "../parallel-round.ts";
import type { Task } from "../plan/task.ts";
import type { Ending } from "../report.ts";
import type { GoalState } from "../state.ts";
import type { Attempted } from "../tasks/attempt.ts";

/** Where a run's code lies. */
export interface Depot {
  url: string;
  /** The name of the run, and of its folder of refs. */
  run: string;
  author: { name: string; email: string };
}

/** The state of the work: a commit of the code, and a child of it that holds only PLAN.md. */
export interface Point {
  head: string;
  id: string;
}

export interface RemoteRun {
  depot: Depot;
  point: Point;
  /** The cluster's HOST:PORT. */
  address: string;
  /** Each time that a goal which has ended is resumed, a new leg starts. */
  leg: number;
  /** The cluster has taken this leg. */
  started: boolean;
  /** The names of what the user chose. An endpoint is never among them, since a worker's key would go there. */
  model: { provider?: string; model?: string; reasoning?: string };
  /** From the baseline on: a commit of the guard's folder. */
  guard?: string;
  protectedFiles: string[];
  plan?: Outline;
  /** The last attempt at each task that is not merged. */
  unmerged: { task: Task; commit: string }[];
}

/** What every job that needs a checkout is told. */
export interface Order
  extends Pick<GoalState, "spec" | "subfolder" | "confinement">,
    Pick<RemoteRun, "depot" | "point" | "guard" | "model"> {
  /** The commit that the goal began at. */
  start: string;
}

/**
 * The steps of a goal that touch the world. Each may run on any machine, and more than once: it only adds commits under
 * their own ids, and the one answer that is heard decides which of them count.
 */
export interface Jobs {
  baseline(order: Order): Promise<{
    verification: Verification & { notes: string[] };
    guard: string;
    protectedFiles: string[];
    plan?: Outline;
  }>;
  lead(
    order: Order & { state: GoalState; planning: boolean },
  ): Promise<{ work: Work; point: Point; plan?: Outline; refused: string[] }>;
  task(order: Order & { task: Task; earlier?: string }): Promise<Attempted>;
  check(order: Order & { climbs: number }): Promise<{ verification: Verification; canClimb: boolean }>;
  merge(order: Pick<Order, "depot" | "point"> & { task: Task; work?: string }): Promise<Point | { conflict: string }>;
  /** Moves the branch to the work. */
  deliver(order: Order): Promise<{ testChanges?: string }>;
}

/** All that there is to show. */
export interface RunView {
  /** The start, and each status that had something to say. */
  said: GoalEvent[];
  now?: GoalStatus;
  /** Why a job is being tried again, if one is. */
  setback?: string;
}

export interface RunResult {
  ending: Ending;
  state: GoalState;
  said: GoalEvent[];
  delivered: boolean;
  testChanges?: string;
}
