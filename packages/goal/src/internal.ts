// For pi2's own packages. Any release may change it.

export { runGoal } from "./driver.ts";
export { goalEnd } from "./events.ts";
export { removeFolder } from "./git/remove-folder.ts";
export { aFew } from "./listed.ts";
export { waitOutOutages } from "./outages.ts";
export type { Lead } from "./site.ts";
export { GOAL_DEFAULTS, type GoalSpec } from "./spec.ts";
export { addSpend, type Spend } from "./spend.ts";
export { changedProtectedFiles } from "./start.ts";
export { GoalFile, type GoalState } from "./state.ts";
export { Status } from "./status.ts";
export { NewerVersionError } from "./stored.ts";
export { GoalError } from "./worker.ts";
