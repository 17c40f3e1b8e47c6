// What a goal tells its embedder. To run one, use `@pi2/sdk`, which lends it the tools, the sandbox and the budget.
export type { GoalEnd, GoalEvent, GoalStatus, WorkerStatus } from "./events.ts";
export type { GoalReport } from "./report.ts";
