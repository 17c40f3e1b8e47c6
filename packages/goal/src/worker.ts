import type { Exec, Hooks, Tool, TurnComplete } from "@pi2/agent-core";

/** An agent at work in one folder, with the session's model, mode, sandbox and budget. */
export interface Worker {
  /** Runs one turn. Outages are waited out inside it. It resolves however the turn ends. */
  turn(
    prompt: string,
    options: { signal: AbortSignal; hooks?: readonly Hooks[]; tools?: readonly Tool[] },
  ): Promise<TurnComplete>;
  /** In its working folder and its sandbox. No policy is asked. */
  exec: Exec;
  /** Like `exec`, in a sandbox of its own, which nothing that the model has left running can look into. */
  execApart: Exec;
  /** Puts a command that the model wrote to the policy. Resolves to the reason if it may not run. */
  objectionTo(command: string, signal: AbortSignal): Promise<string | undefined>;
  /** Ends the processes that it started. */
  close(): Promise<void>;
}

/** Opens a worker in a checkout. Its events carry `id` as their `agent_id`. */
export type OpenWorker = (options: { id: string; cwd: string }) => Promise<Worker>;

/** The goal cannot start as it was given. The message names the cause and the fix. */
export class GoalError extends Error {}
