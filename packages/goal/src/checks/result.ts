/** What one run of one check showed. Plain data. */
export interface CheckResult {
  /** The command, or for a holdout only "holdout 1" and so on. */
  name: string;
  holdout: boolean;
  /** It exited 0, and the guard has nothing against how it ran. */
  ok: boolean;
  exitCode: number | null;
  timedOut: boolean;
  ms: number;
  /** Tests. For a compiler, a linter or an unknown command, `failed` counts its errors and the others are 0. */
  passed: number;
  failed: number;
  skipped: number;
  /** The tests could not be loaded or compiled. */
  loadError: boolean;
  /** The useful part of the output of a failure, bounded. Always empty for a holdout. */
  excerpt: string;
}

/** A protected file that was put back. */
export interface Restored {
  /** Relative to the root. */
  path: string;
  /** Where the version that it replaced is. */
  savedAs?: string;
}

/** One guarded run of all the checks. */
export interface Verification {
  checks: CheckResult[];
  /** Every check is `ok` and there is no objection. Nothing else makes a goal done. */
  passed: boolean;
  /** Why this is no pass whatever the exit codes, in words for the model and the user. They tell nothing of a holdout. */
  objections: string[];
  restored: Restored[];
  /** New files that configure or shadow a runner, relative to the root. */
  setAside: string[];
}
