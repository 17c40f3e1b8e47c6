// For pi2's own packages. Any release may change it.

export { removeFolder } from "./disk.ts";
export { Repository } from "./git/repository.ts";
export { waitOutOutages } from "./outages.ts";
export { BaselineError, whileRunning } from "./run-goal.ts";
export { shortList } from "./short-list.ts";
export { suggestCheck } from "./suggest-check.ts";
