import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { confinementFor, inBash, secondsOf } from "./launch.ts";
import { runCommand } from "./run-command.ts";
import type { BashInput } from "./tools.ts";

export async function bash(toolbox: ToolboxContext, input: BashInput, context: ToolContext): Promise<ToolOutput> {
  const { command, background, terminal } = input;
  const seconds = secondsOf(input.timeout);
  context.signal.throwIfAborted();
  const job = jobToStop(toolbox, command);
  if (job) {
    job.isReported = true;
    await job.stop();
    return { content: `Stopped job ${job.info.id}.`, isError: false };
  }
  const launch = { argv: inBash(command), cwd: toolbox.cwd, ...(await confinementFor(toolbox, command, context)) };
  if (background || terminal)
    return (await import("./job.ts")).startJob(toolbox, launch, { terminal, seconds }, context);
  return runCommand(toolbox, launch, seconds, context);
}

export async function git(toolbox: ToolboxContext, argv: string[], context: ToolContext): Promise<ToolOutput> {
  const launch = { argv, cwd: toolbox.cwd, ...(await confinementFor(toolbox, argv.join(" "), context)) };
  return runCommand(toolbox, launch, undefined, context);
}

/** The job in a command from `howToGoOn`. Pids differ inside the sandbox, so we stop the job and no shell runs it. */
function jobToStop({ running: { jobs } }: ToolboxContext, command: string) {
  const pid = Number(/^\s*kill -- -(\d+)\s*$/.exec(command)?.[1]);
  return [...jobs.values()].findLast(({ child, ending }) => child.pid === pid && !ending);
}
