/** The goal cannot start or continue with these options. The message names the cause and the fix. */
export class GoalError extends Error {}

/** The user has left the branch that a goal works on, so nothing may be written in their files. */
export class BranchLeftError extends GoalError {}
