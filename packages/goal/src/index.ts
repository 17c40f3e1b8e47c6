export type { AttemptSummary } from "./attempts/record.ts";
export { GoalError } from "./errors.ts";
export type { GoalEnd, GoalEvent, GoalStatus, WorkerStatus } from "./events.ts";
export type {
  AgentRequest,
  CheckFailure,
  GoalAgent,
  GoalPorts,
  GoalReviewer,
  GoalSnapshots,
  PlannedWrite,
  ReviewerRequest,
  TurnOptions,
} from "./ports.ts";
export type { GoalOutcome, GoalReport, Refusal } from "./report.ts";
export type { Review } from "./reviewer/reviews.ts";
export { runGoal } from "./run-goal.ts";
export type { GoalChanges, GoalSpec, NewGoal } from "./spec.ts";
export { GoalStore } from "./store.ts";
export type { StoredGoal } from "./stored-goal.ts";
