/** What one run of one check showed. Plain data. */
export interface CheckResult {
  /** The command, or for a holdout only "holdout 1" and so on. */
  name: string;
  holdout: boolean;
  /** It exited 0, and the guard found no problem with how it ran. */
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
  /** It printed no report that can be read, so only its exit code is known. */
  exitCodeOnly?: boolean;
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
  /** Every check is `ok` and there is no objection. A goal needs that, and proof, to be done. */
  passed: boolean;
  /**
   * Why the guard rejects the run whatever the exit codes, for the model and the user. They reveal nothing of a
   * holdout.
   */
  objections: string[];
  restored: Restored[];
  /** New files that configure or shadow a runner, relative to the root. */
  setAside: string[];
  /** No file differs from the start, but for the plan, logs and caches. */
  unchanged?: boolean;
  /** For a pass that was examined further. */
  claim?: Evidence;
}

/** The run before any work, and what the user should know of it. */
export type Baseline = Verification & { notes: string[] };

/** A check that exits 0 although it prints errors of a compiler or a linter. */
export interface IgnoredErrors extends Pick<CheckResult, "name" | "holdout"> {
  /** Left out for a holdout. */
  counts?: { now: number; atStart: number };
}

/** The evidence for a pass. */
export interface Evidence {
  /** The checks and tests that went from failing to passing. */
  proof: string[];
  /** The model wrote all of them. */
  ownTests: boolean;
  /** Tests that passed at the start and now fail as they were, with the edited files and the output. */
  outdated?: { tests: string[]; files: string[]; excerpt: string };
  /** Tests of the start that edits have removed or skipped. Where names are unknown, how the counts differ. */
  removed: string[];
  /** New comments that silence a tool which the checks run, as `path:line`. `fixed`: such a check failed at the start. */
  suppressions?: { places: string[]; fixed: boolean };
  /** New source that skips tests, patches assertions, or prints a runner's report and exits, as `path:line`. */
  forged?: string[];
  ignoredErrors?: IgnoredErrors[];
  /** A check that failed when it was run again in a fresh sandbox. */
  freshFailure?: CheckResult;
}
