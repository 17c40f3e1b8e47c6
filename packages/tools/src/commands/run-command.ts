import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { limitsFor } from "../limits.ts";
import { commandContent } from "../output.ts";
import type { Child } from "../processes/processes.ts";
import { drainsSoon, readCleanOutput } from "./clean-output.ts";
import { HeadAndTail } from "./head-and-tail.ts";
import {
  afterSandboxedCommand,
  DEFAULT_TIMEOUT_SECONDS,
  delayOf,
  describeExit,
  hasJobTool,
  howToGoOn,
  type Launch,
  launch,
} from "./launch.ts";
import { RunningJob } from "./running-job.ts";

/** Nobody can watch more than this, and a front end would have to queue it. */
const PROGRESS_CHARS_PER_SECOND = 256_000;

const WANTS_INPUT = /EOFError: EOF when reading|BdbQuit|is not a (tty|terminal)\b|\/dev\/tty: No such device/i;

export type Ending = "exit" | "timeout" | "abort";

interface RunLimits {
  seconds: number;
  maxBytes: number;
  signal: AbortSignal;
  progress?: ToolContext["progress"];
  /** After `seconds` it becomes a job, and is not stopped. */
  goesOn?: boolean;
}

/** Runs a program to its end. Whatever happens, the result has the output so far. It has no `exit` if it goes on. */
export async function runToEnd(toolbox: ToolboxContext, what: Launch, limits: RunLimits) {
  const { seconds, maxBytes, signal, progress, goesOn } = limits;
  signal.throwIfAborted();
  const began = performance.now();
  const { redactor } = toolbox;
  const known = redactor.count;
  const child = await launch(toolbox, what);
  const output = new HeadAndTail(maxBytes, toolbox.cacheDir);
  const show = progress && liveOutput(child, progress);
  const reading = readCleanOutput(child, redactor, (text) => {
    output.push(text);
    show?.(text);
  });

  /** The command may have made a secret and shown it. Its result is masked again later, but its log is not. */
  const maskLog = async () => {
    if (!output.isCut) return;
    await redactor.source?.findFor([{ kind: "run", command: what.command, cwd: what.cwd }], "after");
    if (redactor.count > known) output.maskAgain(redactor);
  };

  const ending = await firstEnding(child.exited, seconds, signal);
  if (ending === "timeout" && goesOn) {
    await child.becomeJob?.();
    await maskLog();
    const earlier = output.end();
    return {
      output: earlier,
      ending,
      job: new RunningJob(toolbox, child, what, reading, { maxBytes, earlier, began, known }),
    };
  }
  if (ending !== "exit") await child.stop();
  const exit = await child.exited;
  const drained = await drainsSoon(child);
  reading.end();
  const job = drained
    ? undefined
    : new RunningJob(toolbox, child, what, readCleanOutput(child, toolbox.redactor), { maxBytes, isLeftOver: true });
  await maskLog();
  return { output: output.end(), exit, ending, job };
}

/** `runToEnd`, with its result formatted for the model. Past the default time it goes on as a job, and past `given` not. */
export async function runCommand(
  toolbox: ToolboxContext,
  what: Launch,
  given: number | undefined,
  context: ToolContext,
): Promise<ToolOutput> {
  const { signal, model, progress, raw } = context;
  const seconds = given ?? DEFAULT_TIMEOUT_SECONDS;
  // A workflow's next step would take the output so far for all of it.
  const goesOn = given === undefined && !raw && hasJobTool(context);
  const limits = { seconds, maxBytes: limitsFor(model).commandBytes, signal, progress, goesOn };
  const { output, exit, ending, job } = await runToEnd(toolbox, what, limits);
  const text = output.replace(/\n$/, "");
  const asJob = job && `job ${job.info.id}. ${howToGoOn(job, context)}`;
  if (!exit) {
    const note = `[Not finished after ${seconds} s, so it goes on as ${asJob}]`;
    return { content: commandContent(text, [note]), details: { job: job.info.id, running: true } };
  }

  const isError = ending !== "exit" || exit.exitCode !== 0;
  const { notes: ofSandbox, refused } = await afterSandboxedCommand(toolbox, what, output, isError);
  const notes = [
    ending === "timeout" && `[Timed out after ${seconds} s. Use bash with a longer timeout, or with background.]`,
    ending === "abort" && "[Interrupted.]",
    ending === "exit" && exit.exitCode !== 0 && describeExit(exit),
    isError && hasJobTool(context) && WANTS_INPUT.test(output.slice(-500)) && "[To type into it, use terminal: true.]",
    ending === "exit" && asJob && `[Left running as ${asJob}]`,
    ...ofSandbox,
  ];
  return {
    content: commandContent(text, notes, raw && !isError),
    isError,
    details: { ...exit, timedOut: ending === "timeout", ...(refused.length > 0 && { refused }) },
  };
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
