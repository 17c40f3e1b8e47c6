import type { GoalState, RunResult, RunView } from "@pi2/goal/workflow";

/** Lets a session start a goal on other machines, or go on with one that is there. */
export interface GoalCluster {
  /** HOST:PORT. With it, a new goal runs there. */
  address?: string;
  /** The git remote that every machine can reach. */
  remote?: string;
  /** Kept by the cluster, so it holds when nobody is attached. */
  maxTimeMs?: number;
  connect(address: string): Promise<Cluster>;
  /** Asked when the command is aborted. If not, the goal goes on without this process. */
  cancels(): boolean;
}

/** A connection from `@pi2/goal-cluster`. An error has `final: true` if trying again cannot help. */
export interface Cluster {
  /** Does nothing if that run has been started. */
  start(id: string, state: GoalState, maxTimeMs?: number): Promise<void>;
  /** Without the first `seen` events. Resolves to nothing if no worker answers. */
  view(id: string, seen: number): Promise<RunView | undefined>;
  /** Waits for the end. */
  result(id: string): Promise<RunResult>;
  cancel(id: string): Promise<void>;
  close(): Promise<void>;
}
