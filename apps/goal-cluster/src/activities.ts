import type { Jobs } from "@pi2/goal/workflow";
import { UsageError } from "@pi2/sdk";
import type { ClusterWorker } from "@pi2/sdk/cluster";
import { ApplicationFailure, CancelledFailure, Context } from "@temporalio/activity";
import type { Client } from "@temporalio/client";
import { jobContext } from "./job-context.ts";
import { ledgerOf } from "./protocol.ts";

export const HEARTBEAT_MS = 1000;

const NAMES = ["baseline", "lead", "task", "check", "merge", "deliver"] as const satisfies (keyof Jobs)[];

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
