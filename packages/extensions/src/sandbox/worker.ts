// Runs the calls of sandboxed plugins, each in a QuickJS of its own. The main thread enforces the time limit.
import { parentPort } from "node:worker_threads";
import type { Job, Report } from "./protocol.ts";
import { runJob } from "./quickjs.ts";

const report = (message: Report) => parentPort?.postMessage(message);

parentPort?.on("message", (job: Job) =>
  runJob(job, report)
    .then(
      (text) => report({ type: "result", text }),
      (error) => report({ type: "failure", message: error instanceof Error ? error.message : String(error) }),
    )
    .finally(() => job.answers.close()),
);
