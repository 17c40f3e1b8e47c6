// For pi2's own packages. Any release may change it.

export { attemptRootOf } from "./attempts/attempt.ts";
export { modelsOf, needsAttempts } from "./attempts/record.ts";
export { subjectOf, wrapped } from "./commit-message.ts";
export { discardGoal } from "./discard.ts";
export { removeFolder } from "./disk.ts";
export { freshBranchName } from "./git/branch-name.ts";
export { Repository } from "./git/repository.ts";
export { belongsToTests } from "./guard/conventions.ts";
export { LastingCheckout } from "./lasting-checkout.ts";
export { mergeGoal } from "./merge.ts";
export { keepAnswer } from "./messages.ts";
export { waitOutOutages } from "./outages.ts";
export { PullRequests } from "./pull-requests.ts";
export { reportOf } from "./report.ts";
export { objectionText, reviewerModel } from "./reviewer/reviews.ts";
export { BaselineError, whileRunning } from "./run-goal.ts";
export { failuresIn } from "./status.ts";
export { reviewReasons } from "./verdict.ts";
export { checkoutRootOf } from "./workspace.ts";
