import type { ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { withFileErrors } from "../files/file-errors.ts";
import { leaveRunning, readCleanOutput } from "./clean-output.ts";
import { CommandLog } from "./command-log.ts";
import { addJob, howToStop } from "./jobs.ts";
import { afterSandboxedCommand, delayOf, describeExit, type Launch, launch } from "./run-command.ts";

/** How much of its last output is searched for signs of the sandbox. */
const LATEST_CHARS = 4000;

/** Starts a program that runs until it ends, is stopped, has had its `seconds`, or the toolbox is disposed of. */
export async function startJob(toolbox: ToolboxContext, what: Launch, seconds?: number): Promise<ToolOutput> {
  const log = await withFileErrors(
    `The cache ${toolbox.cacheDir}`,
    async () => new CommandLog(toolbox.cacheDir, "end"),
  );
  // A background job cannot ask the user, who would have no context for the question.
  const child = await launch(toolbox, { ...what, role: "job", permit: { packages: what.permit?.packages } }).catch(
    (error) => {
      log.close();
      throw error;
    },
  );

  // The output is piped through us so that it can be redacted and capped.
  let latest = "";
  const stopReading = readCleanOutput(child, toolbox.redactor, (text) => {
    log.write(text);
    latest = (latest + text).slice(-LATEST_CHARS);
  });
  leaveRunning(child);
  addJob(toolbox, child, what.command, log.path);
  const timeOut = () => {
    log.write(`\n[Timed out after ${seconds} s.]`);
    return child.stop();
  };
  const timer = seconds === undefined ? undefined : setTimeout(timeOut, delayOf(seconds)).unref();
  Promise.all([child.exited, child.drained]).then(async ([exit]) => {
    clearTimeout(timer);
    stopReading();
    const { notes } = await afterSandboxedCommand(toolbox, { ...what, role: "job" }, latest, exit.exitCode !== 0).catch(
      () => ({
        notes: [],
      }),
    );
    log.write(["", ...notes, describeExit(exit), ""].join("\n"));
    log.close();
  });

  return {
    content: `Started job ${child.pid}. Its output, and then its exit code, go to ${log.path}\n${howToStop(child)}`,
    details: { job: child.pid, log: log.path },
  };
}
