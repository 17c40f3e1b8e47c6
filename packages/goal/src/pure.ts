// The part of this package that does no I/O and imports nothing of Node's, for use inside a durable workflow.
export { Conductor } from "./remote/conductor.ts";
export type { Jobs, RunResult, RunView } from "./remote/contract.ts";
export { addSpend, type Spend } from "./spend.ts";
export type { GoalState } from "./state.ts";
