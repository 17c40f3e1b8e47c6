// Starting a job, and what the tool `job` does with one.
import type { Effect, ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { limitsFor } from "../limits.ts";
import { commandContent } from "../output.ts";
import { count } from "../text/amounts.ts";
import { abbreviate } from "../text/clip.ts";
import { readCleanOutput } from "./clean-output.ts";
import { DEFAULT_TIMEOUT_SECONDS, howToGoOn, type Launch, launch, secondsOf } from "./launch.ts";
import { rateLimited } from "./run-command.ts";
import { RunningJob } from "./running-job.ts";
import type { JobInput } from "./tools.ts";
import { CTRL_C, CTRL_D, TypedInput } from "./typed-input.ts";

/** How long a start on a terminal, or typing, waits for the program's answer. */
const ANSWER_SECONDS = 10;
/** Output counts as complete after this long without more. An editor pauses while it draws its screen. */
const QUIET_MS = { atPrompt: 150, onFullScreen: 700, otherwise: 2000 };

/** Starts a program that runs until it ends, is stopped, has had its `seconds`, or the toolbox is disposed of. */
export async function startJob(
  toolbox: ToolboxContext,
  what: Launch,
  { terminal, seconds }: { terminal?: boolean; seconds?: number },
  context: ToolContext,
): Promise<ToolOutput> {
  const { Screen } = terminal ? await import("./screen.ts") : {};
  const argv = terminal ? (await import("./terminal.ts")).onTerminal(what.argv, what.sandbox) : what.argv;
  // A job cannot ask the user, who would have no context for the question.
  const started = { ...what, argv, role: "job", permit: { packages: what.permit?.packages } } as const;
  const child = await launch(toolbox, started, true);
  const job = new RunningJob(toolbox, child, started, readCleanOutput(child, toolbox.redactor), {
    maxBytes: limitsFor(context.model).commandBytes,
    seconds,
    input: new TypedInput(started),
    openScreen: Screen && ((onChange) => new Screen(child, toolbox.redactor, onChange)),
  });
  const { id, log } = job.info;
  if (!terminal) {
    const content = `Started job ${id}. ${howToGoOn(job, context)}${log ? ` Its log is ${log}` : ""}`;
    return { content, details: { job: id, running: true, ...(log && { log }) } };
  }
  await waitForAnswer(job, undefined, context);
  return report(toolbox, job, context);
}

export function effectsOf(toolbox: ToolboxContext, { id, action, input }: JobInput): Effect[] {
  const job = jobOf(toolbox, id);
  if (action !== "write" && input) throw new Error('Only the action "write" takes input.');
  if (action !== "write" || job.ending) return [];
  return inputOf(job).effectsOf(keysFor(job, input));
}

export async function useJob(toolbox: ToolboxContext, given: JobInput, context: ToolContext): Promise<ToolOutput> {
  const job = jobOf(toolbox, given.id);
  const seconds = secondsOf(given.timeout);
  const wait = (limit: number, isEnough: () => boolean) =>
    job.wait(limit, context.signal, isEnough, rateLimited(context.progress));

  switch (given.action) {
    case "read":
      await wait(seconds ?? 0, () => job.hasUnread && job.quietMs > QUIET_MS.atPrompt);
      return report(toolbox, job, context);
    case "wait": {
      // It would be in vain to wait for a program that waits for us, but a prompt that was seen may be an old one.
      const isStalled = () => job.isPrompting && job.quietMs > QUIET_MS[job.hasUnread ? "atPrompt" : "otherwise"];
      await wait(seconds ?? DEFAULT_TIMEOUT_SECONDS, isStalled);
      // The time also shows the repeat guard that waiting again is no loop.
      return report(toolbox, job, context, isStalled() ? "" : `, after ${count(Math.round(job.ms / 1000), "second")}`);
    }
    case "stop":
      if (!job.ending) await job.stop();
      return report(toolbox, job, context);
    case "write":
      return type(toolbox, job, given.input, seconds, context);
  }
}

async function type(
  toolbox: ToolboxContext,
  job: RunningJob,
  input: string | undefined,
  seconds: number | undefined,
  context: ToolContext,
): Promise<ToolOutput> {
  const { sandbox } = job.launch;
  const { sandboxes } = toolbox.running;
  // As before any command: a sandbox that no longer guards what it should is ended, with its jobs.
  if (!job.ending && sandbox?.defect)
    await Promise.all([sandboxes?.get(sandbox.kind).then((fresh) => fresh?.release()), job.stop()]);
  if (job.ending) return { ...(await report(toolbox, job, context, ", so nothing was typed")), isError: true };
  if (!sandbox || sandbox.kind === "files") sandboxes?.beforeLeaving();

  const [typed, keys] = [inputOf(job), keysFor(job, input)];
  // Checkpoints tell a turn's jobs by their identity. What this one writes from now on is this turn's work.
  if (keys !== CTRL_C) job.info = { ...job.info };
  typed.record(keys);
  if (job.screen) job.child.send(keys.replaceAll("\n", "\r"));
  else job.child.send(keys.replace(/\cD$/, ""), keys.endsWith(CTRL_D));
  await waitForAnswer(job, seconds, context);
  const lacksEnter = typed.lacksEnter && !job.ending && !job.screen?.isFull;
  return report(toolbox, job, context, lacksEnter ? ". Your input had no Enter: write \\n to send it" : "");
}

function waitForAnswer(job: RunningJob, seconds: number | undefined, { signal, progress }: ToolContext) {
  const [{ changes }, began] = [job, performance.now()];
  const hasAnswered = () => {
    if (job.changes > changes && job.isPrompting)
      return job.quietMs > QUIET_MS[job.screen?.isFull ? "onFullScreen" : "atPrompt"];
    // A program that has printed nothing yet may still be starting.
    const quietMs = Math.min(job.quietMs, performance.now() - began);
    return seconds === undefined && (job.changes > 0 || !job.screen) && quietMs > QUIET_MS.otherwise;
  };
  return job.wait(seconds ?? ANSWER_SECONDS, signal, hasAnswered, rateLimited(progress));
}

/** Its new output, and how it stands. `remark` goes on from the sentence that says so. */
async function report(
  toolbox: ToolboxContext,
  job: RunningJob,
  { raw }: ToolContext,
  remark = "",
): Promise<ToolOutput> {
  const { ending, info, screen } = job;
  const output = await job.take();
  const news = (toolbox.running.sandboxes?.takeNews() ?? []).map((note) => `[${note}]`);
  if (!ending) {
    const nothing = !output && (screen?.reminder ? `[Nothing new since:]\n${screen.reminder}` : "[No new output.]");
    const state = `[job ${info.id} ${job.isPrompting ? "seems to wait for input" : "is running"}${remark}.]`;
    return {
      content: commandContent(output, [nothing, ...news, state], raw),
      details: { job: info.id, running: true },
    };
  }
  job.isReported = true;
  const { exitCode, signal, timedOut, stopped, notes } = ending;
  const state = `[job ${info.id} ${stopped ? "was stopped" : "has ended"}${remark}.]`;
  return {
    content: commandContent(output, [...news, state, ...notes], raw),
    isError: !stopped && (signal !== null || Boolean(exitCode)),
    details: { job: info.id, running: false, ...(!stopped && { exitCode, signal, timedOut }) },
  };
}

function jobOf({ running: { jobs } }: ToolboxContext, id: number): RunningJob {
  const job = jobs.get(id);
  if (job?.isModels) return job;
  const others = [...jobs.values()].filter(({ ending, isModels }) => isModels && !ending);
  const listed = others.map(({ info }) => `job ${info.id} (${abbreviate(info.command, 60)})`).join(", ");
  throw new Error(`There is no job ${id}. ${listed ? `Running: ${listed}.` : "None is running; jobs end with pi2."}`);
}

function inputOf({ input, info }: RunningJob): TypedInput {
  if (input) return input;
  throw new Error(`job ${info.id} was started without stdin. Stop it, and start it again with terminal: true.`);
}

function keysFor(job: RunningJob, input: string | undefined): string {
  if (!input) throw new Error('The action "write" needs input. For Enter alone, that is \\n.');
  const keys = inputOf(job).keysOf(input);
  if (keys === CTRL_C && !job.screen) throw new Error('Ctrl-C needs a terminal. Use the action "stop".');
  return keys;
}
