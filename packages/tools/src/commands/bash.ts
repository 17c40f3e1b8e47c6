import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { BashInput } from "../definitions.ts";
import type { Workbench } from "../workbench.ts";
import { startJob } from "./background-job.ts";
import { DEFAULT_TIMEOUT_SECONDS, runCommand } from "./run-command.ts";

/** A timer set any later would fire at once. */
const MAX_TIMEOUT_SECONDS = Math.floor(2 ** 31 / 1000);

export function bash(bench: Workbench, input: BashInput, context: ToolContext): Promise<ToolOutput> {
  const { command, timeout = 0, background } = input;
  if (timeout < 0) throw new Error("timeout is negative. Give a number of seconds, or leave it out.");
  context.signal.throwIfAborted();
  // Some models send 0 for a field that they mean to leave out.
  const seconds = Math.min(timeout, MAX_TIMEOUT_SECONDS) || undefined;
  const argv = ["bash", "-c", "--", command];
  if (background) return startJob(bench, argv, seconds);
  return runCommand(bench, argv, seconds ?? DEFAULT_TIMEOUT_SECONDS, context);
}
