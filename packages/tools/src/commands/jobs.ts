import type { ToolboxContext } from "../context.ts";
import type { Child } from "../processes/processes.ts";
import { stripEscapes } from "../text/escape-filter.ts";

/** Lists `child` as a job until it has ended and nothing holds its output open. */
export function addJob(
  { running: { jobs }, redactor }: ToolboxContext,
  child: Child,
  command: string,
  log?: string,
): void {
  jobs.set(child, { id: child.pid, command: redactor.redact(stripEscapes(command)), log });
  Promise.all([child.exited, child.drained]).then(() => jobs.delete(child));
}

export async function stopJob({ running: { jobs } }: ToolboxContext, id: number): Promise<boolean> {
  const child = [...jobs.keys()].findLast(({ pid }) => pid === id);
  if (!child) return false;
  await child.stop();
  jobs.delete(child);
  return true;
}

export function howToStop({ pid }: Child): string {
  return `Stop it with: kill -- -${pid}`;
}

/**
 * The job id in a command from `howToStop`. Pids differ inside the sandbox, so we stop the job and no shell runs it.
 */
export function jobToStop(command: string): number {
  return Number(/^\s*kill -- -(\d+)\s*$/.exec(command)?.[1]);
}
