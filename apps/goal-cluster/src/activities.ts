import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { addSpend, type Jobs, type Spend } from "@pi2/goal/workflow";
import { UsageError } from "@pi2/sdk";
import type { ClusterWorker, JobContext } from "@pi2/sdk/cluster";
import { ApplicationFailure, CancelledFailure, Context } from "@temporalio/activity";
import { type Client, type WorkflowHandle, WorkflowNotFoundError } from "@temporalio/client";
import { ledgerOf, ledgerQuery, roundSignal, spentSignal } from "./protocol.ts";

export const HEARTBEAT_MS = 1000;

const NAMES = ["baseline", "lead", "task", "check", "review", "merge", "deliver"] as const satisfies (keyof Jobs)[];

/** Each job of a goal as an activity. */
export function activitiesOf(worker: ClusterWorker, client: Client, log: (line: string) => void) {
  async function run(name: keyof Jobs, request: Parameters<Jobs[keyof Jobs]>[0]) {
    const context = Context.current();
    const goal = context.info.workflowExecution?.workflowId ?? "";
    const task = "task" in request ? request.task.id : undefined;
    const job = jobContext(client.workflow.getHandle(ledgerOf(goal)), context.cancellationSignal, task);
    const say = (what: string) => log(`${goal}: ${name}${task === undefined ? "" : ` {${task}}`} ${what}`);
    // A cancellation arrives as the answer to a heartbeat.
    const heartbeat = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    const isCancelled = () => context.cancellationDetails?.cancelRequested === true;
    try {
      say(context.info.attempt > 1 ? `begins, attempt ${context.info.attempt}` : "begins");
      if (name === "task") job.onRound(0);
      const answer = await worker.run(name, request, job);
      // A job that this worker's shutdown cut short must fail, so that another worker retries it.
      if (!isCancelled()) job.signal.throwIfAborted();
      say("ends");
      return answer;
    } catch (error) {
      const message = job.signal.aborted ? "It was interrupted." : (error as Error).message;
      say(`fails: ${message}`);
      if (isCancelled()) throw new CancelledFailure(message);
      throw ApplicationFailure.create({ message, nonRetryable: error instanceof UsageError && !job.signal.aborted });
    } finally {
      clearInterval(heartbeat);
    }
  }
  return Object.fromEntries(NAMES.map((name) => [name, run.bind(undefined, name)]));
}

const RETRY_MS = 1000;
/** A cancelled job still tries this often to report what it has spent. */
const LAST_TRIES = 3;

/** How one attempt reports its spend. While the cluster is unreachable the attempt waits, so nothing goes uncounted. */
function jobContext(ledger: WorkflowHandle, cancelled: AbortSignal, task?: string): JobContext {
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
