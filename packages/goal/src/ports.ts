// What a goal needs from the application that runs it.
import type { Budget, Exec, Hooks, Snapshots, SpendEntry, Tool, TurnComplete } from "@pi2/agent-core";
import type { GoalEvent } from "./events.ts";

export interface GoalPorts {
  /** Opens an agent, which the goal closes again. */
  openAgent(request: AgentRequest): GoalAgent | Promise<GoalAgent>;
  /** For git, which the goal runs itself. */
  env: Readonly<Record<string, string | undefined>>;
  onEvent?(event: GoalEvent): void;
  signal?: AbortSignal;
  /** Masks the secrets in a commit's message. */
  mask?(text: string): string;
  /** Whether the application writes its own output to this file, which then does not count as a change. */
  isOutput?(path: string): boolean;
  /**
   * Holds all the application's requests to `budget`, and reports their cost, until the function that it returns is
   * called. Left out, the hooks of each turn do that.
   */
  watchSpend?(budget: Budget | undefined, onSpend: (entry: SpendEntry) => void): () => void;
}

export interface AgentRequest {
  /** The workspace: the project itself, or a checkout of it. */
  root: string;
  /** The working folder, in `root`. */
  cwd: string;
  /** Variables that commands need in a checkout, in place of those that name the project itself. */
  env: Record<string, string>;
  /** The id of the task that it is for. The goal's own agent has none. */
  task?: string;
  /** It is one of the goal's attempts, and `task` names it. Messages from the user are for all of those. */
  isAttempt?: boolean;
}

/** An agent at work in one folder. */
export interface GoalAgent {
  /** Runs one turn, with these hooks and tools added to its own. It resolves however the turn ends. */
  turn(prompt: string, options: TurnOptions): Promise<TurnComplete>;
  /** Runs a command as the model's own are run, in the same sandbox. No policy is asked. */
  exec: Exec;
  /** Runs `work` in a new sandbox, which has none of the model's processes or temporary files, and ends with it. */
  inFreshSandbox<Result>(work: (exec: Exec) => Promise<Result>): Promise<Result>;
  /** Of its workspace. They must outlast the agent, for a resume. */
  snapshots: GoalSnapshots;
  /** Whether the user has sent a message that its next turn will read. The goal then does not end before that. */
  hasMessages?(): boolean;
  /** The texts of those messages, which the workers of a parallel goal are then told at once. */
  queuedMessages?(): string[];
  /** Ends what its commands have left running. */
  stopJobs?(): Promise<void>;
  /** Checks a command that the model wrote against the policy. Resolves to the reason if it may not run. */
  whyRefused?(command: string, signal: AbortSignal): Promise<string | undefined>;
  /** Whether the policy lets a model read this file. Left out, a diff for a model shows all but secret files. */
  mayRead?(path: string, signal: AbortSignal): Promise<boolean>;
  /** Keeps the model and `exec`, but no fresh sandbox, from reading these files, in place of any before. Relative to its root. */
  hide?(paths: readonly string[]): void;
  /** Opens an agent that has seen nothing of this one's turns. Left out, the goal has no reviewer. */
  openReviewer?(request: ReviewerRequest): GoalReviewer | Promise<GoalReviewer>;
  /** For a check that fails before any work: the cause and the remedy, if the sandbox is to blame. */
  sandboxCause?(failure: CheckFailure, signal: AbortSignal): Promise<string | undefined>;
  /** Whether there is a stronger model than the one in use. */
  canEscalate?(): boolean;
  escalate?(): void;
  /** Makes its later turns begin with the model of this name. */
  useModel?(name: string): void;
  /** Whether its commands have a network of their own, so that another agent's can listen on the same ports. */
  hasOwnPorts?(): Promise<boolean>;
  /** Runs `write`, in which the goal itself changes these files, as a turn that the user can undo. */
  asTurn?(title: string, writes: readonly PlannedWrite[], write: () => Promise<void>): Promise<void>;
  /** Ends the processes that it started. */
  close(): Promise<void>;
}

export interface ReviewerRequest {
  /** As the user named it. Left out, it is the goal's own. */
  model?: string;
  /** The files of holdouts, which no search may show. */
  hidden: string[];
  signal: AbortSignal;
}

/** The goal's hooks refuse each call of its tools that does more than read the workspace. */
export interface GoalReviewer extends Pick<GoalAgent, "turn" | "close"> {
  /** In tokens. The diff is fitted to it. */
  contextWindow?: number;
}

export interface TurnOptions {
  signal: AbortSignal;
  hooks: readonly Hooks[];
  tools: readonly Tool[];
}

export interface CheckFailure {
  output: string;
  /** It is a holdout, so nothing of it may be quoted. */
  secret: boolean;
  /** Runs it again through `exec`, and resolves to whether more of it passed. */
  doesBetter(exec: Exec): Promise<boolean>;
}

export interface GoalSnapshots extends Pick<Snapshots, "take" | "changes" | "restore"> {
  /** Writes the snapshot's version of each of `paths` under `folder`, at its path from the project's root. */
  extract(id: string, paths: readonly string[], folder: string): Promise<void>;
  /** Those of `paths` that git ignores. */
  ignored(paths: readonly string[]): Promise<string[]>;
  /** Asks that the snapshot outlast others, when there is no room for all. */
  hold(id: string): void;
  /** Deletes them all, for a checkout that is removed. */
  discard?(): Promise<void>;
}

/** The file at `path` is to get the contents of the file `from`, or without that to be removed. */
export interface PlannedWrite {
  path: string;
  from?: string;
}
