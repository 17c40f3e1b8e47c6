// The part of this package that does no I/O and imports nothing of Node's, for use inside a durable workflow.
export { Conductor } from "./remote/conductor.ts";
export { addSpend, type Jobs, type RunResult, type RunView, type Spend } from "./remote/contract.ts";
export type { GoalState } from "./state.ts";
