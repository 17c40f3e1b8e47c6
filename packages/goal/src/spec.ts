/** What the user asked for. It is stored, so that a resume needs none of it again. */
export interface GoalSpec {
  goal: string;
  /** Commands that must all exit 0. */
  until: string[];
  /** Likewise, but the model learns only whether they pass. */
  holdout: string[];
  maxRounds: number;
  /** Rounds without progress before something else is tried. */
  patience: number;
  checkTimeoutSeconds: number;
  protect: string[];
  unprotect: string[];
  allowTestChanges: boolean;
  /** Runs outside the sandbox, in each folder that is worked in, before the model writes. */
  setup?: string;
  parallel: boolean;
  workers: number;
  /** Work in a checkout of its own, and commit to this branch. */
  branch?: string;
  /** In USD, over all resumes. */
  budget?: number;
  /** Where to write the report as JSON. Absolute. */
  report?: string;
  onFinish?: string;
}

export const GOAL_DEFAULTS = {
  holdout: [],
  maxRounds: 20,
  patience: 2,
  checkTimeoutSeconds: 300,
  protect: [],
  unprotect: [],
  allowTestChanges: false,
  parallel: false,
  workers: 4,
} satisfies Partial<GoalSpec>;
