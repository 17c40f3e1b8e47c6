import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { limitsFor } from "../limits.ts";
import { commandContent } from "../output.ts";
import { type Child, type Exit, processesOf } from "../processes/processes.ts";
import { type Grant, sandboxFor } from "../sandbox/confinement.ts";
import type { Sandbox, SandboxStart } from "../sandbox/sandbox.ts";
import { leaveRunning, readCleanOutput } from "./clean-output.ts";
import { HeadAndTail } from "./head-and-tail.ts";
import { addJob, howToStop } from "./jobs.ts";

export const DEFAULT_TIMEOUT_SECONDS = 120;
/** How long output may go on after the exit, when something that the command started holds the pipe open. */
const LINGER_MS = 200;
/** Nobody can watch more than this, and a front end would have to queue it. */
const PROGRESS_CHARS_PER_SECOND = 256_000;

/** A timer set any later would fire at once. */
const MAX_DELAY_MS = 2 ** 31 - 1;

export type Ending = "exit" | "timeout" | "abort";

export interface Launch extends Pick<SandboxStart, "permit" | "role"> {
  argv: string[];
  /** As a list of jobs shows it. */
  command: string;
  cwd: string;
  sandbox: Sandbox | undefined;
  /** How the model asks to leave the sandbox, if not by the usual parameter. */
  howToAsk?: string;
}

interface RunLimits {
  seconds: number;
  maxBytes: number;
  signal: AbortSignal;
  progress?: ToolContext["progress"];
}

export const inBash = (command: string) => ["bash", "-c", "--", command];
export const delayOf = (seconds: number) => Math.min(seconds * 1000, MAX_DELAY_MS);

/** Where the model's command runs, and what it may reach, by what the policy has granted. */
export async function confinementFor(toolbox: ToolboxContext, command: string, { grant = {} }: ToolContext) {
  const ask = (host: string, isRegistry: boolean, signal: AbortSignal) =>
    toolbox.askToConnect({ command, host, isRegistry }, signal);
  return { command, sandbox: await sandboxFor(toolbox, grant), permit: { packages: (grant as Grant).packages, ask } };
}

export function launch(
  toolbox: ToolboxContext,
  { argv, cwd, sandbox, permit, role }: Launch,
  input = false,
): Promise<Child> {
  const options = { cwd, merged: true, input, overrides: toolbox.envOverrides, permit, role };
  return (sandbox ?? processesOf(toolbox)).start(argv, options);
}

/** Cleans up after a sandboxed command, and returns notes on what the sandbox blocked. */
export async function afterSandboxedCommand(
  toolbox: ToolboxContext,
  { sandbox, cwd, howToAsk, role }: Launch,
  output: string,
  failed: boolean,
) {
  if (!sandbox) return { notes: [], refused: [] };
  return (await import("../sandbox/notes.ts")).afterCommand(toolbox, sandbox, {
    output,
    failed,
    cwd,
    howToAsk,
    isJob: role === "job",
  });
}

/** Runs a program to its end. Whatever happens, the result has the output so far. */
export async function runToEnd(
  toolbox: ToolboxContext,
  what: Launch,
  { seconds, maxBytes, signal, progress }: RunLimits,
) {
  signal.throwIfAborted();
  const child = await launch(toolbox, what);
  const output = new HeadAndTail(maxBytes, toolbox.cacheDir);
  const show = progress && liveOutput(child, progress);
  const stopReading = readCleanOutput(child, toolbox.redactor, (text) => {
    output.push(text);
    show?.(text);
  });

  const ending = await firstEnding(child.exited, seconds, signal);
  if (ending !== "exit") await child.stop();
  const exit = await child.exited;
  const drained = await drainsSoon(child);
  stopReading();
  if (!drained) {
    leaveRunning(child);
    addJob(toolbox, child, what.command);
  }
  return { output: output.end(), exit, ending, job: drained ? undefined : child };
}

/** `runToEnd`, with its result formatted for the model. */
export async function runCommand(
  toolbox: ToolboxContext,
  what: Launch,
  seconds: number,
  { signal, model, progress, raw }: ToolContext,
): Promise<ToolOutput> {
  const maxBytes = limitsFor(model).commandBytes;
  const { output, exit, ending, job } = await runToEnd(toolbox, what, { seconds, maxBytes, signal, progress });
  const isError = ending !== "exit" || exit.exitCode !== 0;
  const { notes: ofSandbox, refused } = await afterSandboxedCommand(toolbox, what, output, isError);
  const notes = [
    ending === "timeout" && `[Timed out after ${seconds} s. Use bash with a longer timeout, or with background.]`,
    ending === "abort" && "[Interrupted.]",
    ending === "exit" && exit.exitCode !== 0 && describeExit(exit),
    ending === "exit" && job && `[Left running as job ${job.pid}, its output unseen. ${howToStop(job)}]`,
    ...ofSandbox,
  ];
  return {
    content: commandContent(output.replace(/\n$/, ""), notes, raw && !isError),
    isError,
    details: { ...exit, timedOut: ending === "timeout", ...(refused.length > 0 && { refused }) },
  };
}

export function describeExit({ exitCode, signal }: Exit): string {
  return signal ? `[Killed by ${signal}.]` : `[Exit code ${exitCode}.]`;
}

export function firstEnding(exit: Promise<unknown>, seconds: number, signal: AbortSignal): Promise<Ending> {
  return new Promise((resolve) => {
    const settle = (ending: Ending) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      resolve(ending);
    };
    const abort = () => settle("abort");
    const timer = setTimeout(settle, delayOf(seconds), "timeout");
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

/** Shows a child's output. While the watcher is behind, the pipe is not read, which holds the child back. */
export function liveOutput(child: Child, progress: ToolContext["progress"]): (text: string) => void {
  let exited = false;
  const resume = () => {
    for (const stream of child.output) stream.resume();
  };
  // What is left in the pipe belongs to the result, and cannot wait.
  child.exited.then(() => {
    exited = true;
    resume();
  });
  return rateLimited((text) => {
    const behind = progress(text);
    if (exited || !(behind instanceof Promise)) return;
    for (const stream of child.output) stream.pause();
    behind.then(resume);
  });
}

function rateLimited(progress: (text: string) => void): (text: string) => void {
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
