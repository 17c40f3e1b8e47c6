import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { addSpend, type Spend } from "@pi2/goal/workflow";
import type { JobContext } from "@pi2/sdk/cluster";
import { type WorkflowHandle, WorkflowNotFoundError } from "@temporalio/client";
import { ledgerQuery, roundSignal, spentSignal } from "./protocol.ts";

const RETRY_MS = 1000;
/** A cancelled job still tries this often to report what it has spent. */
const LAST_TRIES = 3;

/** How one attempt reports its spend. While the cluster is unreachable the attempt waits, so nothing goes uncounted. */
export function jobContext(ledger: WorkflowHandle, cancelled: AbortSignal, task?: string): JobContext {
  const attempt = randomUUID();
  const orphaned = new AbortController();
  const signal = AbortSignal.any([cancelled, orphaned.signal]);
  let spent: Spend | undefined;
  let sending: Promise<unknown> = Promise.resolve();

  async function persist<Answer>(ask: () => Promise<Answer>): Promise<Answer | undefined> {
    for (let left = LAST_TRIES; left > 0 && !orphaned.signal.aborted; left -= Number(signal.aborted)) {
      try {
        return await ask();
      } catch (error) {
        if (error instanceof WorkflowNotFoundError) orphaned.abort();
        else await sleep(RETRY_MS);
      }
    }
    return undefined;
  }

  // In order, since each takes the place of the one before.
  const send = (ask: () => Promise<void>) => {
    sending = sending.then(() => persist(ask));
  };

  return {
    signal,
    onRound(round) {
      if (task !== undefined) send(() => ledger.signal(roundSignal, task, round));
    },
    spend(more) {
      const sum = spent ? addSpend(spent, more) : more;
      spent = sum;
      send(() => ledger.signal(spentSignal, attempt, sum));
    },
    async stored() {
      await sending;
    },
    async total() {
      const { priced = 0, tokens = 0 } = (await persist(() => ledger.query(ledgerQuery))) ?? {};
      return { usd: priced, tokens };
    },
  };
}
