import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import { limitsFor } from "../limits.ts";
import type { Workbench } from "../workbench.ts";
import { leaveRunning, readCleanOutput } from "./clean-output.ts";
import { HeadAndTail } from "./head-and-tail.ts";
import { type Child, type Exit, processesOf } from "./processes.ts";

export const DEFAULT_TIMEOUT_SECONDS = 120;
/** How long output may go on after the exit, when something that the command started holds the pipe open. */
const LINGER_MS = 200;
/** Nobody can watch more than this, and a front end would have to queue it. */
const PROGRESS_CHARS_PER_SECOND = 256_000;

export type Ending = "exit" | "timeout" | "abort";

/** Runs a program to its end. Whatever happens, the result has the output so far. */
export async function runCommand(
  bench: Workbench,
  argv: string[],
  seconds: number,
  { signal, model, progress }: ToolContext,
): Promise<ToolOutput> {
  signal.throwIfAborted();
  const child = await processesOf(bench).start(argv, { cwd: bench.cwd, merged: true });
  const output = new HeadAndTail(limitsFor(model).commandBytes, bench.cacheDir);
  const show = rateLimited(progress);
  const stopReading = readCleanOutput(child, bench.redactor, (text) => {
    output.push(text);
    show(text);
  });

  const ending = await firstEnding(child.exited, seconds, signal);
  if (ending !== "exit") await child.stop();
  const exit = await child.exited;
  const drained = await drainsSoon(child);
  stopReading();
  if (!drained) leaveRunning(child);

  const notes = [
    ending === "timeout" && `[Timed out after ${seconds} s. Use bash with a longer timeout, or with background.]`,
    ending === "abort" && "[Interrupted.]",
    ending === "exit" && exit.exitCode !== 0 && describeExit(exit),
    ending === "exit" && !drained && `[Left running as job ${child.pid}, its output unseen. ${howToStop(child)}]`,
  ];
  return {
    content: [output.end().replace(/\n$/, ""), ...notes].filter(Boolean).join("\n") || "[No output.]",
    isError: ending !== "exit" || exit.exitCode !== 0,
    details: { ...exit, timedOut: ending === "timeout" },
  };
}

export function describeExit({ exitCode, signal }: Exit): string {
  return signal ? `[Killed by ${signal}.]` : `[Exit code ${exitCode}.]`;
}

export function howToStop({ pid }: Child): string {
  return `Stop it with: kill -- -${pid}`;
}

export function firstEnding(exit: Promise<unknown>, seconds: number, signal: AbortSignal): Promise<Ending> {
  return new Promise((resolve) => {
    const settle = (ending: Ending) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      resolve(ending);
    };
    const abort = () => settle("abort");
    const timer = setTimeout(settle, seconds * 1000, "timeout");
    signal.addEventListener("abort", abort);
    if (signal.aborted) abort();
    exit.then(() => settle("exit"));
  });
}

export function drainsSoon(child: Child): Promise<boolean> {
  return new Promise((resolve) => {
    // After a stall, timers run before reads. The immediate lets what is already in the pipe come through.
    const timer = setTimeout(() => setImmediate(resolve, false), LINGER_MS);
    child.drained.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

export function rateLimited(progress: (text: string) => void): (text: string) => void {
  let renewal = 0;
  let allowance = 0;
  return (text) => {
    const now = performance.now();
    if (now >= renewal) [renewal, allowance] = [now + 1000, PROGRESS_CHARS_PER_SECOND];
    if (allowance <= 0) return;
    allowance -= text.length;
    progress(allowance > 0 ? text : `${text}\n[…]\n`);
  };
}
