import { GoalError } from "./errors.ts";

/** What the user asked for. It is stored, so that a resume needs none of it again. */
export interface GoalSpec {
  goal: string;
  /** Commands that must all exit 0. */
  until: string[];
  /** Likewise, but the model learns only whether they pass. */
  holdout: string[];
  /** Checks that passed at the start need only pass again, once a file has changed. */
  keepGreen: boolean;
  maxRounds: number;
  /** Rounds without progress before something else is tried. */
  patience: number;
  /** "on", "off", or the name of its model. Left out, it is on if the only proof is the model's own tests. */
  reviewer?: string;
  /** Unless it is false, a model that is asked for a new plan gets a clean context. */
  freshStart?: boolean;
  checkTimeoutSeconds: number;
  protect: string[];
  unprotect: string[];
  allowTestChanges: boolean;
  /** Runs outside the sandbox, in each folder that is worked in, before the model writes. */
  setup?: string;
  parallel: boolean;
  workers: number;
  /** Attempts side by side, of which the first that is done is kept: how many, or a model for each. */
  attempts?: number | string[];
  /** Work in a checkout of its own, and commit to this branch. */
  branch?: string;
  /** In USD, over all resumes. */
  budget?: number;
  /** The same in tokens, which needs no price. */
  maxTokensTotal?: number;
  /** @internal The application pushes the branch at the end, and opens a pull request. */
  pr?: boolean;
  /** @internal Where the application writes the report. Absolute. */
  report?: string;
  /** @internal What the application runs at the end. */
  onFinish?: string;
}

export type NewGoal = Pick<GoalSpec, "goal" | "until"> & Partial<GoalSpec>;

/** What a resume may change. Globs in `unprotect` are added to the goal's. */
export type GoalChanges = Partial<
  Omit<GoalSpec, "goal" | "until" | "holdout" | "protect" | "setup" | "parallel" | "attempts" | "branch">
>;

const DEFAULTS = {
  holdout: [],
  keepGreen: false,
  maxRounds: 20,
  patience: 2,
  checkTimeoutSeconds: 300,
  protect: [],
  unprotect: [],
  allowTestChanges: false,
  parallel: false,
  workers: 4,
} satisfies Partial<GoalSpec>;

export function newSpec(given: NewGoal): GoalSpec {
  const isText = (text: unknown) => typeof text === "string" && text.trim() !== "";
  if (!isText(given.goal) || !Array.isArray(given.until) || given.until.length === 0 || !given.until.every(isText))
    throw new GoalError('A goal needs its text and a list of checks, such as { goal: "Fix it", until: ["npm test"] }.');
  return { ...DEFAULTS, ...defined({ ...given, attempts: attemptsOf(given) }), goal: given.goal, until: given.until };
}

const MAX_ATTEMPTS = 16;

/** One attempt is an ordinary goal. */
function attemptsOf({ attempts, parallel }: NewGoal): GoalSpec["attempts"] {
  if (attempts === undefined || attempts === 1) return undefined;
  const count = Array.isArray(attempts) ? attempts.length : attempts;
  if (!Number.isInteger(count) || count < 2 || count > MAX_ATTEMPTS)
    throw new GoalError(
      `--attempts takes a number from 1 to ${MAX_ATTEMPTS}, or 2 to ${MAX_ATTEMPTS} models with commas between them, not "${attempts}".`,
    );
  if (parallel)
    throw new GoalError("--attempts does the whole goal several times, and --parallel splits it. Give one of the two.");
  return attempts;
}

export function changedSpec(spec: GoalSpec, changes: GoalChanges): GoalSpec {
  return { ...spec, ...defined(changes), unprotect: [...new Set([...spec.unprotect, ...(changes.unprotect ?? [])])] };
}

function defined<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;
}
