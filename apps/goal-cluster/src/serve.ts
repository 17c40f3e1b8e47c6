import { join } from "node:path";
import { type SessionEvent, UsageError } from "@pi2/sdk";
import { ClusterWorker, type ClusterWorkerOptions } from "@pi2/sdk/cluster";
import { Client } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { activitiesOf, HEARTBEAT_MS } from "./activities.ts";
import { mergeQueueOf } from "./protocol.ts";
import { cannotConnect, QUEUE, settingsFor } from "./settings.ts";

/** Merges of one goal come one at a time, so this is how many goals can merge here at once. */
const MERGE_SLOTS = 4;

/** Takes jobs until a signal ends it. Those under way are then interrupted, and go to other workers. */
export async function serve(
  address: string,
  slots: number,
  options: ClusterWorkerOptions,
  log: (line: string) => void,
) {
  Runtime.install({
    logger: new DefaultLogger("ERROR", ({ message }) => log(`Temporal: ${message}`)),
    telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
    shutdownSignals: ["SIGINT", "SIGTERM", "SIGHUP"],
  });
  const { connection, namespace, apiKey } = await connect(address).catch((error: Error) => {
    throw new UsageError(error.message);
  });
  const clusterWorker = await ClusterWorker.open({
    ...options,
    // These credentials would let a command control every worker.
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TEMPORAL_"))),
    secrets: apiKey ? { TEMPORAL_API_KEY: apiKey } : {},
    onEvent: (event: SessionEvent) => {
      if (event.type === "notice" || event.type === "error" || event.type === "recover") log(event.message);
    },
  });
  process.on("exit", () => clusterWorker.kill());

  const activities = activitiesOf(clusterWorker, new Client({ connection, namespace }), log);
  const shared = { connection, namespace, activities, maxHeartbeatThrottleInterval: HEARTBEAT_MS };
  try {
    const workers = [
      await Worker.create({
        ...shared,
        taskQueue: QUEUE,
        maxConcurrentActivityTaskExecutions: slots,
        workflowBundle: { codePath: join(import.meta.dirname, "workflows.js") },
        // How long a goal stands still when the worker that has it in memory is gone.
        stickyQueueScheduleToStartTimeout: "3 seconds",
      }),
      await Worker.create({
        ...shared,
        taskQueue: mergeQueueOf(QUEUE),
        maxConcurrentActivityTaskExecutions: MERGE_SLOTS,
      }),
    ];
    const running = workers.map((worker) => worker.run());
    log(
      `Taking jobs from ${address}: ${slots} ${slots === 1 ? "slot" : "slots"}, mode ${clusterWorker.mode}, queue ${QUEUE}.`,
    );
    await Promise.all(running);
  } finally {
    await clusterWorker.close();
  }
}

async function connect(address: string) {
  const { namespace, connection: settings } = settingsFor(address);
  try {
    const connection = await NativeConnection.connect(settings);
    await connection.workflowService.describeNamespace({ namespace });
    return { connection, namespace, apiKey: settings.apiKey };
  } catch (error) {
    throw cannotConnect(address, error);
  }
}
