import type { ToolOutput } from "@pi2/agent-core";
import { explaining } from "../files/file-errors.ts";
import type { Workbench } from "../workbench.ts";
import { leaveRunning, readCleanOutput } from "./clean-output.ts";
import { CommandLog } from "./command-log.ts";
import { processesOf } from "./processes.ts";
import { describeExit, howToStop } from "./run-command.ts";

/** Starts a program that runs until it ends, is stopped, has had its `seconds`, or the toolbox is disposed of. */
export async function startJob(bench: Workbench, argv: string[], seconds?: number): Promise<ToolOutput> {
  const log = await explaining(`The cache ${bench.cacheDir}`, async () => new CommandLog(bench.cacheDir, "end"));
  const child = await processesOf(bench)
    .start(argv, { cwd: bench.cwd, merged: true })
    .catch((error) => {
      log.close();
      throw error;
    });

  // The output passes through us, and not straight to the file, to be redacted and capped.
  const stopReading = readCleanOutput(child, bench.redactor, (text) => log.write(text));
  leaveRunning(child);
  const timeOut = () => {
    log.write(`\n[Timed out after ${seconds} s.]`);
    return child.stop();
  };
  const timer = seconds === undefined ? undefined : setTimeout(timeOut, seconds * 1000).unref();
  Promise.all([child.exited, child.drained]).then(([exit]) => {
    clearTimeout(timer);
    stopReading();
    log.write(`\n${describeExit(exit)}\n`);
    log.close();
  });

  return {
    content: `Started job ${child.pid}. Its output, and then its exit code, go to ${log.path}\n${howToStop(child)}`,
    details: { job: child.pid, log: log.path },
  };
}
