import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { startJob } from "./background-job.ts";
import { jobToStop, stopJob } from "./jobs.ts";
import { confinementFor, DEFAULT_TIMEOUT_SECONDS, inBash, runCommand } from "./run-command.ts";
import type { BashInput } from "./tools.ts";

export async function bash(toolbox: ToolboxContext, input: BashInput, context: ToolContext): Promise<ToolOutput> {
  const { command, timeout = 0, background } = input;
  if (timeout < 0) throw new Error("timeout is negative. Give a number of seconds, or leave it out.");
  context.signal.throwIfAborted();
  const job = jobToStop(command);
  if (await stopJob(toolbox, job)) return { content: `Stopped job ${job}.`, isError: false };
  // Some models send 0 for a field that they mean to leave out.
  const seconds = timeout || undefined;
  const launch = { argv: inBash(command), cwd: toolbox.cwd, ...(await confinementFor(toolbox, command, context)) };
  if (background) return startJob(toolbox, launch, seconds);
  return runCommand(toolbox, launch, seconds ?? DEFAULT_TIMEOUT_SECONDS, context);
}

export async function git(toolbox: ToolboxContext, argv: string[], context: ToolContext): Promise<ToolOutput> {
  const launch = { argv, cwd: toolbox.cwd, ...(await confinementFor(toolbox, argv.join(" "), context)) };
  return runCommand(toolbox, launch, DEFAULT_TIMEOUT_SECONDS, context);
}
