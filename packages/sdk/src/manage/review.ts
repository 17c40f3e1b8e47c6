// What a user does with a run afterwards. It needs no model and no key. Each loads its code when it is first used.
import { join } from "node:path";
import { UsageError } from "@pi2/ai/text";
import type { Mode } from "@pi2/tools";
import type { AcceptOptions } from "../review/accept.ts";
import type { Acceptance, Discard, RunReference, RunReview } from "../review/types.ts";
import type { SessionOptions } from "../session/options.ts";
import { commandEnvironment, redactJson } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";

async function withGoals<Result>(work: (goals: typeof import("../session/goals.ts")) => Promise<Result>) {
  const goals = await import("../session/goals.ts");
  return work(goals).catch((error: unknown) => Promise.reject(goals.asUsageError(error)));
}

function requireProject({ places: { root } }: Setup, { id, project = root }: RunReference): void {
  if (project !== root) throw new UsageError(`The run ${id} belongs to the project ${project}, and not to ${root}.`);
}

/** The account of a run. Of one that is live or was interrupted, it has what there is so far. */
export const reviewRun = (setup: Setup, run: RunReference): Promise<RunReview> =>
  withGoals(async () => {
    requireProject(setup, run);
    const redactor = await (await import("../setup/full-redactor.ts")).fullRedactor(setup);
    const review =
      run.kind === "goal"
        ? await (await import("../review/goal-review.ts")).reviewGoal(setup, run, redactor)
        : await (await import("../review/conversation-review.ts")).reviewConversation(setup, run, redactor);
    return redactJson(review, redactor);
  });

/** Turns `review` into `done`. A merge that is refused resolves too, and its `result` says why. */
export const acceptGoal = (setup: Setup, reference?: string, options: AcceptOptions = {}): Promise<Acceptance> =>
  withGoals(async () => (await import("../review/accept.ts")).acceptGoal(setup, reference, options));

/** Adds to the task of a blocked goal. The model reads it once the goal is resumed. */
export const answerGoal = (setup: Setup, run: RunReference, text: string): Promise<void> =>
  withGoals(async ({ findGoal }) => {
    requireProject(setup, run);
    const { keepAnswer } = await import("@pi2/goal/internal");
    const redactor = await (await import("../setup/full-redactor.ts")).fullRedactor(setup);
    await keepAnswer(findGoal(setup.places, run.id), redactor.redact(text));
  });

/** Takes back the run's changes to the files, or removes its branches and checkouts. Refuses a live one. */
export const discardRun = (setup: Setup, run: RunReference): Promise<Discard> =>
  withGoals(async () => {
    requireProject(setup, run);
    return (await import("../review/discard.ts")).discardRun(setup, run);
  });

/** Where a run worked, and what it was kept from. */
export interface Restrictions extends Pick<SessionOptions, "sandbox" | "sandboxNetwork"> {
  cwd: string;
  mode: Mode;
  deny: string[];
}

export interface GoalRestrictions {
  /** These hold for a resume. */
  first: Restrictions;
  /** How its checks last ran, and so how a merge runs them. */
  last: Restrictions;
  /** It works in the project's own files. A run's row cannot tell, since a branch with no commit is removed. */
  inPlace: boolean;
}

export const restrictionsOfGoal = (setup: Setup, id: string): Promise<GoalRestrictions> =>
  withGoals(async ({ findGoal }) => {
    const { spec, subfolder, confinement, lastConfinement = confinement } = findGoal(setup.places, id).state;
    const restrictions = ({ mode, deny, sandbox, network }: typeof confinement) => ({
      cwd: join(setup.places.root, subfolder),
      mode: mode as Mode,
      deny: [...deny],
      sandbox,
      sandboxNetwork: network,
    });
    return {
      first: restrictions(confinement),
      last: restrictions(lastConfinement),
      inPlace: spec.branch === undefined,
    };
  });

/** A name that no branch has, such as `pi2/add-csv-export-3f9c`. Rejects if the project is no repository. */
export const freshBranchName = (setup: Setup, goal: string): Promise<string> =>
  withGoals(async () => {
    const { freshBranchName } = await import("@pi2/goal/internal");
    const redactor = await (await import("../setup/full-redactor.ts")).fullRedactor(setup);
    const words = redactor.redact(goal).replace(/\[REDACTED:[^\]]*\]/g, "");
    return freshBranchName(setup.places.root, commandEnvironment(setup), words);
  });
