// The part of this package that does no I/O and imports nothing of Node's, for use inside a durable workflow.
export type { JobRequest, Jobs, RunResult, RunView } from "./remote/contract.ts";
export { RemoteDriver } from "./remote/driver.ts";
export { addSpend, type GoalState, type Spend } from "./state.ts";
