// Decides who is heard, hands each order to its thread, and lets idle threads go.
import { join } from "node:path";
import { counted, messageOf } from "@pi2/client";
import type { Mode } from "@pi2/sdk";
import { slackConfig } from "@pi2/sdk/manage";
import type { ScheduledRun } from "../schedules/schedules.ts";
import type { Click, Incoming, Listener } from "../slack/types.ts";
import { DailyBudget } from "./budget.ts";
import { Channel } from "./channel.ts";
import type { BotOptions, Services, ThreadPlace } from "./options.ts";
import { removeOldFiles } from "./prompt.ts";
import { Questions } from "./questions.ts";
import { modeOf } from "./sessions.ts";
import { Starts } from "./starts.ts";
import { Thread } from "./thread.ts";
import { wordIn } from "./words.ts";

export type { BotOptions } from "./options.ts";
export { checkProject } from "./sessions.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const IDLE_MS = 2 * MINUTE;
/** For a session that has left a command running, such as a server. */
const IDLE_WITH_JOBS_MS = 60 * MINUTE;
/** Of threads that are idle. The rest are shrunk, and so is any that has been idle for a day. */
const CHECKOUTS_KEPT = 20;
const REFUSAL = "Sorry, I take orders only from the users that I am set up for.";

interface Open {
  thread: Thread;
  uses: number;
  /** For each order that it has not finished, who gave it. */
  askers: string[];
  timer?: NodeJS.Timeout;
}

const keyOf = ({ channel, thread }: ThreadPlace) => `${channel} ${thread}`;

export class Bot implements Listener {
  readonly mode: Mode;
  readonly #services: Services;
  readonly #closing = new AbortController();
  readonly #open = new Map<string, Open>();
  /** When each user was last refused, by channel. */
  readonly #refused = new Map<string, number>();
  readonly #timer: NodeJS.Timeout;
  #tidying?: Promise<void>;

  constructor(options: BotOptions) {
    const { slack, log, session, waits } = options;
    const budget = new DailyBudget(options.budget, join(options.folder, "budget.json"), log);
    this.mode = modeOf(session.mode ?? slackConfig(options.setup).mode);
    const questions = new Questions(slack, log, waits?.answerMs);
    this.#services = {
      ...options,
      mode: this.mode,
      budget,
      questions,
      starts: new Starts(),
      closing: this.#closing.signal,
    };
    this.#timer = setInterval(() => this.#tidy(), 5 * (waits?.idleMs ?? IDLE_MS)).unref();
    this.#tidy();
  }

  follows({ channel, thread }: ThreadPlace): boolean {
    return Channel.find(this.#services.folder, channel)?.has(thread) ?? false;
  }

  async onMessage(message: Incoming): Promise<void> {
    const isForUs = message.mentioned || message.direct;
    const isListed = this.#services.users.includes(message.user);
    // In a thread that the bot follows, people also talk to each other.
    const isFollowUp = message.ts !== message.thread && this.follows(message) && !message.text.startsWith("@");
    const isStop = message.files.length === 0 && wordIn(message.text)?.name === "stop";
    if (isListed && isForUs && isStop && !this.follows(message)) return this.#stopWorkOf(message);
    if (isListed && (isForUs || isFollowUp))
      return this.#use(message, (thread) => thread.receive(message), message.user);
    if (this.follows(message))
      await this.#use(message, async ({ conversation }) => conversation.save({ overheard: true }));
    const key = `${message.channel} ${message.user}`;
    if (!isForUs || Date.now() - (this.#refused.get(key) ?? 0) < DAY) return;
    this.#refused.set(key, Date.now());
    await this.#services.slack.post({ channel: message.channel, thread: message.thread }, REFUSAL);
  }

  async onClick(click: Click): Promise<void> {
    const { slack, users, questions } = this.#services;
    const { channel, thread, user } = click;
    const whisper = (text: string) => slack.whisper({ channel, thread }, user, text);
    if (!users.includes(user)) return whisper(REFUSAL);
    const [kind, id = "", choice] = click.value.split(" ");
    if (kind !== "answer" && this.follows(click)) return this.#use(click, (open) => open.press(click));
    if (!questions.press(click, id, Number(choice))) await whisper("That question is no longer open.");
  }

  /** With its author's rights, so not at all if they are no longer listed or the day's budget is spent. */
  async runScheduled({ place, user, text, id }: ScheduledRun): Promise<void> {
    const { users, budget, slack } = this.#services;
    const obstacle = users.includes(user) ? budget.whySpent() : "Its author may no longer give orders.";
    if (!obstacle) return this.#use(place, (thread) => thread.runScheduled(user, text, id), user);
    // A schedule may come round every minute.
    const key = `${keyOf(place)} ${obstacle}`;
    if (Date.now() - (this.#refused.get(key) ?? 0) < DAY) return;
    this.#refused.set(key, Date.now());
    await slack.post(place, `A schedule was not run. ${obstacle}`);
  }

  /** What it cuts short never settles, so that the next process is given it again. */
  async close(): Promise<void> {
    this.#closing.abort();
    clearInterval(this.#timer);
    const open = [...this.#open.values()];
    for (const { timer } of open) clearTimeout(timer);
    await Promise.allSettled(open.map(({ thread }) => thread.conversation.close()));
  }

  kill(): void {
    for (const { thread } of this.#open.values()) thread.conversation.kill();
  }

  /** For a `stop` outside the bot's threads, as people type it in a direct conversation. Others' work goes on. */
  async #stopWorkOf({ channel, thread, user }: Incoming): Promise<void> {
    const busy = [...this.#open.values()].filter(
      (open) => open.thread.conversation.place.channel === channel && open.askers.length > 0,
    );
    const own = busy.filter(({ askers }) => askers.includes(user));
    const stopped = (await Promise.all(own.map((open) => open.thread.stop()))).filter(Boolean).length;
    const others = busy.length > own.length;
    const reply = [
      stopped > 0
        ? `Stopped your work in ${counted(stopped, "thread")}.`
        : `Nothing ${others ? "of yours " : ""}is running.`,
      others && "To stop what others have asked for, say `stop` in its thread.",
    ];
    await this.#services.slack.post({ channel, thread }, reply.filter(Boolean).join(" "));
  }

  async #use(place: ThreadPlace, work: (thread: Thread) => Promise<void>, asker?: string): Promise<void> {
    const { closing } = this.#services;
    const never = () => new Promise<void>(() => {});
    if (closing.aborted) return never();
    const key = keyOf(place);
    const open: Open = this.#open.get(key) ?? { thread: new Thread(this.#services, place), uses: 0, askers: [] };
    this.#open.set(key, open);
    clearTimeout(open.timer);
    open.uses++;
    if (asker) open.askers.push(asker);
    try {
      await work(open.thread);
    } catch (error) {
      if (closing.aborted) return never();
      throw error;
    } finally {
      if (asker) open.askers.splice(open.askers.indexOf(asker), 1);
      if (--open.uses === 0) this.#releaseLater(key, open, true);
    }
  }

  #releaseLater(key: string, open: Open, keepJobs: boolean): void {
    const { closing, waits, log } = this.#services;
    if (closing.aborted) return;
    const release = async () => {
      const released = await open.thread.release(keepJobs);
      if (open.uses > 0 || open.timer !== timer) return;
      if (released) this.#open.delete(key);
      else this.#releaseLater(key, open, false);
    };
    const ms = keepJobs ? (waits?.idleMs ?? IDLE_MS) : IDLE_WITH_JOBS_MS;
    const timer = setTimeout(() => release().catch((error) => log(messageOf(error))), ms).unref();
    open.timer = timer;
  }

  #tidy(): void {
    const { log } = this.#services;
    this.#tidying ??= this.#freeDisk((error) => log(`While freeing disk space: ${messageOf(error)}`)).finally(() => {
      this.#tidying = undefined;
    });
  }

  async #freeDisk(report: (error: unknown) => void): Promise<void> {
    const idle: (ThreadPlace & { usedAt: number })[] = [];
    for (const channel of Channel.all(this.#services.folder)) {
      await removeOldFiles(channel).catch(report);
      for (const name of channel.threads()) {
        try {
          const { channel: id = "", thread = "", usedAt } = channel.read(name) ?? {};
          if (usedAt !== undefined) idle.push({ channel: id, thread, usedAt });
        } catch (error) {
          report(error);
        }
      }
    }
    const isIdle = (place: ThreadPlace) => !this.#open.has(keyOf(place)) && !this.#closing.signal.aborted;
    const latestFirst = idle.filter(isIdle).sort((a, b) => b.usedAt - a.usedAt);
    for (const [rank, place] of latestFirst.entries())
      if ((rank >= CHECKOUTS_KEPT || place.usedAt < Date.now() - DAY) && isIdle(place))
        await this.#use(place, (thread) => thread.shrink()).catch(report);
  }
}
