import { setTimeout as sleep } from "node:timers/promises";
import { orNothing } from "@pi2/ai/internal";
import type { Job, ToolboxContext } from "../context.ts";
import type { Child, Exit } from "../processes/processes.ts";
import { abbreviate } from "../text/clip.ts";
import { stripEscapes } from "../text/escape-filter.ts";
import { type CleanOutput, drainsSoon, leaveRunning } from "./clean-output.ts";
import { CommandLog } from "./command-log.ts";
import { HeadAndTail } from "./head-and-tail.ts";
import { afterSandboxedCommand, delayOf, describeExit, type Launch } from "./launch.ts";
import type { Screen } from "./screen.ts";
import type { TypedInput } from "./typed-input.ts";

export interface JobOptions {
  /** The most that one result holds. */
  maxBytes: number;
  /** What the command printed before it became a job. */
  earlier?: string;
  /** After this long it is stopped. */
  seconds?: number;
  /** The command itself has exited, so it is not known how what it left running ends. */
  isLeftOver?: boolean;
  input?: TypedInput;
  openScreen?(onChange: () => void): Screen;
  /** As `performance.now()` was when the command began. */
  began?: number;
  /** The redactor's count when the command began. */
  known?: number;
}

export interface JobEnding extends Exit {
  stopped: boolean;
  timedOut: boolean;
  /** By `performance.now()`. */
  at: number;
  /** How it ended, and what the sandbox had to do with that, for the model. */
  notes: string[];
}

/** How much of its last output is searched for signs of the sandbox. */
const LATEST_CHARS = 4000;
const KEPT_ENDED_JOBS = 20;
const POLL_MS = 20;
/** Such as `(Pdb) `, `>>> `, `Go on? [y/N] ` and `Name:`. */
const PROMPT = /[^\w\s.] $|[?:>]$/;

/** A command that goes on after its call. It is kept for a while after it has ended, so that its output can be read. */
export class RunningJob {
  info: Job;
  readonly child: Child;
  readonly launch: Launch;
  readonly input?: TypedInput;
  readonly screen?: Screen;
  readonly ended: Promise<void>;
  ending?: JobEnding;
  /** Whether the model knows that it has ended. */
  isReported = false;
  /** Counts the pieces of output so far. */
  changes = 0;
  readonly #toolbox: ToolboxContext;
  readonly #options: JobOptions;
  readonly #log?: CommandLog;
  readonly #began: number;
  #unread: HeadAndTail;
  #latest: string;
  #known: number;
  #changedAt = performance.now();
  #taken = 0;
  #show?: (text: string) => void;
  #stopped = false;
  #timedOut = false;
  #abandon = () => {};

  constructor(toolbox: ToolboxContext, child: Child, launch: Launch, output: CleanOutput, options: JobOptions) {
    const { running, redactor, cacheDir } = toolbox;
    const { earlier = "", began = performance.now(), input, openScreen } = options;
    this.#toolbox = toolbox;
    this.#options = options;
    this.#began = began;
    this.#known = options.known ?? redactor.count;
    this.#latest = earlier.slice(-LATEST_CHARS);
    this.child = child;
    this.launch = launch;
    this.input = input;
    this.screen = openScreen?.(() => this.#changed());
    this.#log = this.isModels ? orNothing(() => new CommandLog(cacheDir, "end")) : undefined;
    this.#log?.write(earlier);
    this.#unread = this.#newUnread();
    const command = redactor.redact(stripEscapes(launch.command));
    const id = ++running.lastJobId;
    this.info = { id, command, log: this.#log?.path, ...(this.screen && { terminal: true }) };

    output.sink = (text) => this.#push(text);
    // A screen sets its own pace.
    leaveRunning(child, () => !this.screen);
    running.jobs.set(id, this);
    const old = [...running.jobs.values()].filter(({ ending }) => ending).slice(0, -KEPT_ENDED_JOBS);
    for (const { info } of old) running.jobs.delete(info.id);
    toolbox.onJob?.({ type: "job_start", job_id: id, command, log: this.info.log, terminal: this.info.terminal });
    this.ended = this.#watch(output);
  }

  /** What pi2's own commands leave running, such as a goal's hidden check, is not the model's to read. */
  get isModels(): boolean {
    return this.launch.role !== "harness";
  }

  get ms(): number {
    return Math.round((this.ending?.at ?? performance.now()) - this.#began);
  }

  get hasUnread(): boolean {
    return this.changes > this.#taken;
  }

  /** For how long it has printed nothing. */
  get quietMs(): number {
    return performance.now() - this.#changedAt;
  }

  /** Whether its output so far ends as it would if it waited for input. */
  get isPrompting(): boolean {
    if (!this.input) return false;
    return this.screen
      ? this.screen.isFull || PROMPT.test(this.screen.beforeCursor)
      : PROMPT.test(this.#latest.slice(-2));
  }

  /** The output that the model has not had yet. */
  async take(): Promise<string> {
    await this.#maskAgain();
    if (this.screen) this.#unread.push(await this.screen.take());
    const text = this.#unread.end();
    this.#unread = this.#newUnread();
    this.#taken = this.changes;
    return text.replace(/\n$/, "");
  }

  /** Once, if it has ended unseen. It has none of the output, which must not pass for the user's words. */
  takeNews(): string | undefined {
    const { ending, info } = this;
    if (!ending || this.isReported || !this.isModels) return undefined;
    this.isReported = true;
    const how = ending.signal ? `was killed by ${ending.signal}` : `ended with exit code ${ending.exitCode}`;
    const what = ending.stopped
      ? "was stopped"
      : ending.timedOut
        ? "timed out"
        : this.#options.isLeftOver
          ? "ended"
          : how;
    return `[job ${info.id} ${what}${this.hasUnread ? ", and has unread output" : ""}: ${abbreviate(info.command, 100)}]`;
  }

  /** Returns when it has ended, when `isEnough` says so, after `seconds`, or on an abort. */
  async wait(seconds: number, signal: AbortSignal, isEnough: () => boolean, show: (text: string) => void) {
    const deadline = performance.now() + seconds * 1000;
    this.#show = show;
    while (!this.ending && !signal.aborted && performance.now() < deadline && !isEnough()) await sleep(POLL_MS);
    this.#show = undefined;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#end();
  }

  async #end(): Promise<void> {
    await this.child.stop();
    // A daemon that has left the session may still hold the output open.
    await drainsSoon(this.child);
    this.#abandon();
    await this.ended;
  }

  /** It may have made a secret since it began, and shown it. */
  async #maskAgain(): Promise<void> {
    const { redactor } = this.#toolbox;
    await redactor.source?.findFor([{ kind: "unknown" }], "after");
    if (redactor.count <= this.#known) return;
    this.#known = redactor.count;
    this.#unread.maskAgain(redactor);
    this.#log?.maskAgain(redactor);
  }

  #newUnread(): HeadAndTail {
    return new HeadAndTail(this.#options.maxBytes, { path: this.#log?.path });
  }

  #push(text: string): void {
    if (!this.isModels) return;
    this.#log?.write(text);
    this.#latest = (this.#latest + text).slice(-LATEST_CHARS);
    this.#show?.(text);
    if (this.screen) return;
    this.#unread.push(text);
    this.#changed();
  }

  #changed(): void {
    this.changes++;
    this.#changedAt = performance.now();
  }

  async #watch(output: CleanOutput): Promise<void> {
    const { seconds, isLeftOver } = this.#options;
    const timeOut = () => {
      this.#timedOut = true;
      return this.#end();
    };
    const timer = seconds === undefined ? undefined : setTimeout(timeOut, delayOf(seconds)).unref();
    const abandoned = new Promise<void>((resolve) => {
      this.#abandon = resolve;
    });
    const [own] = await Promise.all([this.child.exited, Promise.race([this.child.drained, abandoned])]);
    clearTimeout(timer);
    output.end();

    const exit = isLeftOver ? { exitCode: null, signal: null } : own;
    const [stopped, timedOut, { id, command }] = [this.#stopped, this.#timedOut, this.info];
    const what = { ...this.launch, role: "job" } as const;
    const failed = own.exitCode !== 0 && !stopped;
    const ofSandbox = await afterSandboxedCommand(this.#toolbox, what, this.#latest, failed).catch(() => undefined);
    const notes = [
      ...(ofSandbox?.notes ?? []),
      ...(timedOut ? [`[Timed out after ${seconds} s.]`] : []),
      ...(isLeftOver ? [] : [describeExit(exit)]),
    ];
    if (this.#log) await this.#maskAgain();
    this.#log?.write(["", ...notes, ""].join("\n"));
    this.#log?.close();
    this.ending = { ...exit, stopped, timedOut, notes, at: performance.now() };
    const { exitCode: exit_code, signal } = exit;
    this.#toolbox.onJob?.({ type: "job_end", job_id: id, command, exit_code, signal, stopped, ms: this.ms });
  }
}
