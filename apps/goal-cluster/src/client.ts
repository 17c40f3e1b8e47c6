// What `pi2 --cluster` loads.
import type { RunView } from "@pi2/goal/workflow";
import type { Cluster } from "@pi2/sdk";
import {
  Client,
  Connection,
  WorkflowExecutionAlreadyStartedError,
  WorkflowFailedError,
  WorkflowNotFoundError,
} from "@temporalio/client";
import { ledgerOf, ledgerQuery, viewQuery } from "./protocol.ts";
import { cannotConnect, causeOf, QUEUE, settingsFor } from "./settings.ts";
import type { goal } from "./workflows.ts";

export { VERSION as version } from "./settings.ts";

const ANSWER_MS = 10_000;

export async function connect(address: string): Promise<Cluster> {
  const { namespace, connection: settings } = settingsFor(address);
  const heartbeatSeconds = Number(process.env.PI_CLUSTER_HEARTBEAT || 30);
  if (!(heartbeatSeconds >= 3)) throw new Error("PI_CLUSTER_HEARTBEAT takes a number of seconds, from 3 up.");
  // Without Temporal's own retries, so that an outage is reported when it begins.
  const connection = Connection.lazy({ ...settings, interceptors: [] });
  const { workflow } = new Client({ connection, namespace });
  const soon = <Answer>(ask: () => Promise<Answer>) => connection.withDeadline(Date.now() + ANSWER_MS, ask);
  const probe = () => soon(() => connection.workflowService.describeNamespace({ namespace }));
  await probe().catch((error: unknown) => Promise.reject(cannotConnect(address, error)));

  const explain = (id: string) => (error: unknown) => {
    if (error instanceof WorkflowFailedError)
      throw final(`${id} was ended in the cluster (${causeOf(error)}). To start it again: pi2 resume`);
    if (error instanceof WorkflowNotFoundError)
      throw final(`The cluster no longer has ${id}. If it finished, its branch is on the remote.`);
    throw new Error(`The cluster at ${address} does not answer.`, { cause: error });
  };

  async function view(id: string, seen: number): Promise<RunView> {
    const { said, now } = await workflow.getHandle(id).query(viewQuery, seen);
    if (!now) return { said };
    const { pendingActivities } = (await workflow.getHandle(id).describe()).raw;
    const retried = pendingActivities?.find(({ lastFailure }) => lastFailure);
    const retryReason =
      retried && `A job (${retried.activityType?.name}) is being tried again: ${retried.lastFailure?.message}`;
    const { cost, rounds } = await workflow.getHandle(ledgerOf(id)).query(ledgerQuery);
    const begun = new Map(rounds);
    // The scheduler hands out a whole wave at once, and a task runs only when it has found a slot.
    const workers = now.workers.map((task) => {
      if (task.state !== "running") return task;
      return begun.has(task.id)
        ? { ...task, round: begun.get(task.id) || undefined }
        : { ...task, state: "waiting" as const };
    });
    return { said, now: { ...now, workers, cost_usd: cost }, retryReason };
  }

  return {
    async start(id, state, maxTimeMs) {
      const args: Parameters<typeof goal> = [{ state, maxTimeMs, heartbeatSeconds }];
      await workflow
        .start<typeof goal>("goal", {
          workflowId: id,
          taskQueue: QUEUE,
          workflowIdReusePolicy: "REJECT_DUPLICATE",
          args,
        })
        .catch((error: unknown) => {
          if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw cannotConnect(address, error);
        });
    },
    // Workers answer queries, so if the server is reachable, no worker is running.
    view: (id, seen) => soon(() => view(id, seen)).catch(() => probe().then(() => undefined, explain(id))),
    result: (id) => workflow.getHandle<typeof goal>(id).result().catch(explain(id)),
    cancel: (id) =>
      soon(() => workflow.getHandle(id).cancel()).then(
        () => {},
        (error: unknown) => (error instanceof WorkflowNotFoundError ? undefined : explain(id)(error)),
      ),
    close: () => connection.close(),
  };
}

const final = (message: string) => Object.assign(new Error(message), { final: true });
