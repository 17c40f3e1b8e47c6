import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { BashInput } from "../definitions.ts";
import type { Workbench } from "../workbench.ts";
import { startJob } from "./background-job.ts";
import { jobToStop, stopJob } from "./jobs.ts";
import { DEFAULT_TIMEOUT_SECONDS, inBash, placeOf, runCommand } from "./run-command.ts";

export async function bash(bench: Workbench, input: BashInput, context: ToolContext): Promise<ToolOutput> {
  const { command, timeout = 0, background } = input;
  if (timeout < 0) throw new Error("timeout is negative. Give a number of seconds, or leave it out.");
  context.signal.throwIfAborted();
  const job = jobToStop(command);
  if (await stopJob(bench, job)) return { content: `Stopped job ${job}.`, isError: false };
  // Some models send 0 for a field that they mean to leave out.
  const seconds = timeout || undefined;
  const launch = { argv: inBash(command), cwd: bench.cwd, ...(await placeOf(bench, command, context)) };
  if (background) return startJob(bench, launch, seconds);
  return runCommand(bench, launch, seconds ?? DEFAULT_TIMEOUT_SECONDS, context);
}
