import type { Env } from "../git/run-git.ts";
import type { GoalAgent } from "../ports.ts";
import type { GoalSpec } from "../spec.ts";
import type { GuardState } from "./state.ts";
import type { StartingFiles } from "./work.ts";

type Rules = "until" | "holdout" | "protect" | "unprotect" | "allowTestChanges" | "keepGreen" | "checkTimeoutSeconds";

export interface VerifierOptions extends Pick<GoalSpec, Rules> {
  /** The workspace. Globs and reported paths are relative to it. */
  root: string;
  /** Where the checks run. */
  cwd: string;
  /** Private and persistent: holds the guard's state, its copies and the versions that it replaced. */
  folder: string;
  /** The goal's folder, if it holds `folder`. No tool may write there, even where the workspace holds both. */
  goalFolder?: string;
  agent: Pick<GoalAgent, "exec" | "inFreshSandbox" | "stopJobs" | "sandboxCause" | "hide">;
  start: StartingFiles;
  /** In the user's own work tree: the branch on which alone files may be written. */
  userBranch?: string;
  /** For git, which tells that branch. */
  env?: Env;
  /** Rejects if that branch has been left. */
  requireBranch?(): Promise<void>;
  /** The file for a record of the installed packages, where the model works among the same ones as the checks. */
  installedRecord?: string;
  /** In a checkout: why a check that fails with this output would not fail in the user's own files. */
  checkoutCause?(command: string, output: string): Promise<string | undefined>;
}

/** What every part of the guard works with. */
export interface Guard extends VerifierOptions {
  state: GuardState;
  /** Whether the user has unprotected this file. */
  isReleased(path: string): boolean;
}
