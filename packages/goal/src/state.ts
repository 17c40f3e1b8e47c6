// Pure: a durable workflow holds this state too.
import type { EventUsage } from "@pi2/agent-core";
import type { AttemptsRecord } from "./attempts/record.ts";
import type { Verification } from "./checks/result.ts";
import type { Leftovers } from "./git/leftovers.ts";
import { type Monitor, NEW_MONITOR } from "./monitor.ts";
import type { RemoteRun } from "./remote/contract.ts";
import type { GoalOutcome, Refusal } from "./report.ts";
import type { StoredReview } from "./reviewer/reviews.ts";
import type { GoalSpec } from "./spec.ts";
import type { ReviewReason } from "./verdict.ts";

/** All that a goal needs in order to go on after a kill. */
export interface GoalState {
  id: string;
  spec: GoalSpec;
  /** The working folder, relative to the workspace root. */
  subfolder: string;
  /** The mode and deny rules, which a resume must keep. */
  confinement: { mode: string; deny: string[]; sandbox?: boolean; network?: boolean | "packages" };
  /** All that confined the checks of the latest run. A merge runs them in the same way. */
  lastConfinement?: GoalState["confinement"] & { allow: string[] };
  /** The session that it is logged in; empty if none. */
  session: string;
  /** The baseline, then each finished round. Only the last keeps its excerpts. */
  rounds: Verification[];
  /** How often the checks have been run on a model's work, in any attempt, and also in rounds that were cut short. */
  tries?: number;
  attempts?: AttemptsRecord;
  monitor: Monitor;
  /** Snapshots of the files at the start, and after the best round. */
  snapshots: { start?: string; best?: string };
  /** Files that the checks write by themselves. */
  byproducts: string[];
  /** What the model is to be told in the next round, beside the failures. */
  advice: ("replan" | "regressed" | "resumed")[];
  /** What the model has been asked already, and is not asked again. */
  asked: (ReviewReason["kind"] | "another way")[];
  /** The last round is judged again first, since the rules have changed or its review was cut short. */
  judgeAgain?: boolean;
  /** At most one for each round. */
  reviews?: StoredReview[];
  /** The last rounds that failed: what the model did, and what came of it. A fresh start has only this of them. */
  tried?: { round: number; account: string; result: string }[];
  /** The goal was started in the middle of a conversation. */
  followsConversation?: boolean;
  /** The ids of the plan's tasks that have been verified. */
  verified: string[];
  /** The tasks that the last round's workers could not finish. */
  failedTasks: { id: string; reason: string }[];
  /** Branches that hold work which was not merged. */
  kept: string[];
  /** How often it has moved to a stronger model for lack of progress. */
  escalations: number;
  /** Where the user's repository stood at the start. */
  origin: { commit?: string; branch?: string };
  /** Where the goal last left its branch. Null if it removed the branch, since it had nothing to put there. */
  tip?: string | null;
  /** The branch that it was merged into. */
  mergedInto?: string;
  /** The address of its pull request. */
  pullRequest?: string;
  /** What the user has told the model while it ran. */
  messages?: string[];
  /** What the set-up and the baseline left in it. */
  leftovers: Leftovers;
  /** What was uncommitted in it when a parallel goal stopped, which a resume need not object to. */
  uncommitted?: Leftovers;
  /** For a parallel goal in the user's files: the lead's uncommitted work, and during a call, all that differed before. */
  leadFiles?: { own: Leftovers; beforeCall?: Leftovers };
  refused: Refusal[];
  /** The model's final message. */
  summary: string;
  usage: EventUsage;
  /** In USD; null once a request had no price. */
  cost: number | null;
  outcome?: GoalOutcome;
  /** For a goal that runs on other machines. */
  remote?: RemoteRun;
}

export function newState(given: Pick<GoalState, "id" | "spec" | "subfolder" | "session" | "confinement">): GoalState {
  return {
    ...given,
    rounds: [],
    monitor: NEW_MONITOR,
    snapshots: {},
    byproducts: [],
    advice: [],
    asked: [],
    verified: [],
    failedTasks: [],
    kept: [],
    escalations: 0,
    origin: {},
    leftovers: [],
    refused: [],
    summary: "",
    usage: { input: 0, output: 0, cache_read: 0, cache_write: 0 },
    cost: 0,
  };
}

const MAX_REFUSALS = 200;

/** Adds those that are not there yet. */
export function addRefusals(state: Pick<GoalState, "refused">, refusals: readonly Refusal[]): void {
  const all = new Map(
    [...state.refused, ...refusals].map((refusal) => [`${refusal.reason} ${refusal.remedy}`, refusal]),
  );
  state.refused = [...all.values()].slice(-MAX_REFUSALS);
}

export type Spend = Pick<GoalState, "usage" | "cost">;

export function addSpend(a: Spend, b: Spend): Spend {
  const usage = { ...a.usage };
  for (const name of Object.keys(usage) as (keyof Spend["usage"])[]) usage[name] += b.usage[name];
  return { usage, cost: a.cost === null || b.cost === null ? null : a.cost + b.cost };
}
