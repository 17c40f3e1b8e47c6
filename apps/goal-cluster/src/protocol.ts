// The names that the client, the workflows and the workers agree on.
import type { GoalState, RunView, Spend } from "@pi2/goal/workflow";
import { defineQuery, defineSignal } from "@temporalio/workflow";

export interface GoalInput {
  state: GoalState;
  maxTimeMs?: number;
  /** A job whose worker has been silent for this long is given to another. */
  heartbeatSeconds: number;
}

/** Merges have a queue of their own, so that they never wait for a slot behind tasks. */
export const mergeQueueOf = (queue: string) => `${queue}-merges`;

export const ledgerOf = (goalId: string) => `${goalId}-ledger`;

export const viewQuery = defineQuery<RunView, [seen: number]>("view");

/** All that one attempt has spent so far, so that hearing it twice does no harm. */
export const spentSignal = defineSignal<[attempt: string, spend: Spend]>("spent");
/** Round 0 is the set-up. */
export const roundSignal = defineSignal<[task: string, round: number]>("round");
export const closeSignal = defineSignal("close");
/** `priced` is what counts against a budget: it leaves out what had no price, which makes `cost` null. */
export const ledgerQuery = defineQuery<{
  cost: number | null;
  priced: number;
  tokens: number;
  rounds: [task: string, round: number][];
}>("ledger");
