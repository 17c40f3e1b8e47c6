import type { Exec } from "@pi2/agent-core";

export interface VerifierOptions {
  /** The workspace. Globs and reported paths are relative to it. */
  root: string;
  /** Where the checks run. */
  cwd: string;
  /** Private and persistent: holds the guard's state, its copies and the versions that it replaced. */
  folder: string;
  until: string[];
  holdout: string[];
  protect: string[];
  unprotect: string[];
  allowTestChanges: boolean;
  timeoutSeconds: number;
  exec: Exec;
  /** Runs the holdouts. */
  execApart: Exec;
}
