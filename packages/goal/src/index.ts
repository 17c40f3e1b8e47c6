export { runGoal } from "./driver.ts";
export type { GoalEnd, GoalEvent, GoalStatus, WorkerStatus } from "./events.ts";
export type { GoalReport } from "./report.ts";
export type { GoalPorts, Lead } from "./site.ts";
export { GOAL_DEFAULTS, type GoalSpec } from "./spec.ts";
export { GoalFile, type GoalState } from "./state.ts";
export { GoalError, type OpenWorker, type Worker } from "./worker.ts";
