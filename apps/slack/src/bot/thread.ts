// What a thread does with each order of a listed user, and with one that a restart has cut short.
import { messageOf, oneLine } from "@pi2/client";
import { HostError } from "@pi2/host";
import { shrinkCheckout } from "@pi2/sdk/manage";
import type { Click, Incoming } from "../slack/types.ts";
import { Conversation } from "./conversation.ts";
import { FORWARDED, parseGoal } from "./goal-text.ts";
import { resumeGoal, settleGoal, startGoal } from "./goals.ts";
import { codeBlock, codeSpan } from "./markdown.ts";
import type { Services, ThreadPlace } from "./options.ts";
import { promptOf, quoteThread } from "./prompt.ts";
import { postAnswer, runTurn } from "./turn.ts";
import { expanded, HELP, runWord, type Word, waits, wordIn } from "./words.ts";
import { WorkQueue } from "./work-queue.ts";

/** An order that keeps ending the process must not do so for ever. */
const MAX_STARTS = 3;
const FINISHED_KEPT = 200;
const RESTARTED =
  "[pi2 was restarted while you worked on this message. Check how far you got, repeat nothing that is done, and finish.]";

/** An order that has its place in the thread's work. */
type Taken = { done: Promise<unknown> };

const isBefore = (ts: string, other: string) => ts.localeCompare(other, "en", { numeric: true }) < 0;

export class Thread {
  readonly conversation: Conversation;
  readonly #services: Services;
  readonly #queue: WorkQueue;
  /** Orders are taken in one at a time, since one may wait for its files. */
  #intake: Promise<unknown> = Promise.resolve();
  /** Like the record's `seen`, but for a turn that has not ended. */
  #quotedUpTo?: string;

  constructor(services: Services, place: ThreadPlace) {
    this.#services = services;
    this.conversation = new Conversation(services, place);
    this.#queue = new WorkQueue(services.closing);
  }

  /** Resolves once it has been answered. */
  async receive(message: Incoming): Promise<void> {
    const { conversation } = this;
    const { record } = conversation;
    const { ts } = message;
    if (record.finished.includes(ts)) return;
    const times = record.begun[ts]?.times ?? 0;
    conversation.save({ begun: { ...record.begun, [ts]: { ...record.begun[ts], times: times + 1 } } });
    const taken = this.#intake.then(() => this.#take(message, times));
    this.#intake = taken.catch(() => {});
    await this.#reporting(taken.then(({ done }) => done));
    const { [ts]: _, ...begun } = record.begun;
    conversation.save({ begun, finished: [...record.finished, ts].slice(-FINISHED_KEPT) });
  }

  /** For a listed user's click on `word NAME` or `goal ACTION ID`. */
  press(click: Click): Promise<void> {
    const [kind, name = "", id = ""] = click.value.split(" ");
    if (kind === "word") return this.#reporting(this.#word({ name, argument: "" }, click.user));
    return this.#reporting(this.#inLine(click.user, (work) => settleGoal(this.conversation, click, name, id, work)));
  }

  runScheduled(user: string, text: string, order?: string): Promise<void> {
    const { conversation } = this;
    if (order && conversation.record.lastAnswer?.orders.includes(order)) return postAnswer(conversation, true);
    const done = this.#queue.add({
      order,
      run(work) {
        conversation.user = user;
        return runTurn(conversation, { text, files: [] }, work, true);
      },
    });
    return this.#reporting(done);
  }

  /** For a `stop` from outside the thread. Like one inside, it comes after the orders that are being taken in. */
  stop(): Promise<boolean> {
    return this.#intake.then(() => this.#stop());
  }

  /** Closes its session, unless that has work. With `keepJobs`, a command that still runs is work. */
  release(keepJobs: boolean): Promise<boolean> {
    let released = false;
    const run = async () => {
      released = !keepJobs || !(await this.conversation.hasJobs());
      if (released) await this.conversation.release();
    };
    return this.#queue.add({ run }).then(() => released);
  }

  /** Frees the disk space of its checkout. */
  shrink(): Promise<void> {
    const { conversation } = this;
    const run = async () => {
      await conversation.release();
      const result = await shrinkCheckout(this.#services.setup, conversation.checkout);
      conversation.save({ usedAt: undefined });
      const note =
        result === "removed"
          ? "The thread was idle, so your checkout was made anew from the project's last commit."
          : "The thread was idle, so the files of your checkout that git ignores were removed.";
      if (!conversation.record.notes.includes(note)) conversation.note(note);
    };
    // Among the orders too, since some open the session without waiting for the work before them.
    const done = this.#intake.then(() => this.#queue.add({ run }));
    this.#intake = done.catch(() => {});
    return done;
  }

  /** `times`: how often an earlier process has begun it. */
  async #take(message: Incoming, times: number): Promise<Taken> {
    const { conversation } = this;
    const { questions, words, budget } = this.#services;
    const { text, user, files } = message;
    const say = (reply: string) => ({
      done: conversation.post(reply, undefined, { key: `${message.ts} ${reply}`, again: times > 0 }),
    });
    if (conversation.record.lastAnswer?.orders.includes(message.ts)) return { done: postAnswer(conversation, true) };
    if (times >= MAX_STARTS) return say(`pi2 was restarted ${times} times during this, so I have given it up.`);

    const word = files.length === 0 ? wordIn(text) : undefined;
    if (word?.name === "stop")
      return { done: this.#stop().then((stopped) => (stopped ? undefined : say("Nothing is running.").done)) };
    const question = questions.in(conversation.place);
    if (question?.takesText) {
      conversation.user = user;
      question.settle({ user, text: (await this.#prompt(message, text)).text });
      return { done: Promise.resolve() };
    }
    const reply = await words?.(message);
    if (reply !== undefined) return say(reply);
    if (word && word.name !== "resume") {
      // To do it again might undo two turns.
      if (times > 0 && waits(word))
        return say(`A restart has cut ${codeSpan(word.name)} short. Check, and say it again.`);
      return { done: this.#word(word, user) };
    }

    if (times > 0 && !this.#queue.busy) await conversation.post("pi2 was restarted. I am going on with this.");
    const goal = parseGoal(text);
    if (goal || (word && conversation.record.goals.length > 0)) {
      const spent = budget.whySpent();
      if (spent) return say(spent);
      const context = await this.#context(message, true);
      const done = this.#inLine(user, (work) => {
        const order = { ts: message.ts, again: times > 0, context, work };
        return goal ? startGoal(conversation, goal, order) : resumeGoal(conversation, order);
      });
      return { done };
    }
    return this.#takePrompt(message, times);
  }

  async #takePrompt(message: Incoming, times: number): Promise<Taken> {
    const { conversation } = this;
    const { record } = conversation;
    if (!message.text.trim() && message.files.length === 0 && message.ts === message.thread)
      return { done: conversation.post(HELP) };
    const context = await this.#context(message, false);
    const own = await this.#prompt(message, await expanded(conversation, message.text));
    const prompt = { ...own, text: [own.text, context, times > 0 && RESTARTED].filter(Boolean).join("\n\n") };
    if (!record.title) conversation.save({ title: oneLine(message.text, 70) });
    if (this.#services.questions.in(conversation.place))
      this.#whisper(message.user, "I read that once a button above is pressed.");
    conversation.user = message.user;
    const done = this.#queue.add({
      prompt,
      order: message.ts,
      run(work) {
        conversation.user = message.user;
        return runTurn(conversation, prompt, work);
      },
    });
    if (!context) return { done };
    this.#quotedUpTo = message.ts;
    // Not before, or after a restart the model might never have been told.
    const saved = done.then(() => conversation.save({ seen: message.ts }));
    return { done: saved.finally(() => (this.#quotedUpTo = undefined)) };
  }

  async #prompt(message: Incoming, text: string) {
    const { problems, ...prompt } = await promptOf(this.#services, this.conversation.channel, message, text);
    const lines = problems.map(({ name, problem }) => `${name}: ${problem}`);
    if (lines.length > 0) await this.conversation.post(`I could not fetch these:\n${codeBlock(lines.join("\n"))}`);
    return prompt;
  }

  /** What the thread's model has not been told, or for a goal's own model all of it. */
  async #context(message: Incoming, whole: boolean): Promise<string> {
    const { conversation } = this;
    const { record, place, channel } = conversation;
    const isNew = !record.title && record.seen === undefined;
    // Slack rations this call. Only another bot's message comes unnoticed, and waits for the next mention.
    const mayHaveMore = whole || isNew || record.overheard || message.mentioned || message.again;
    const hasExtras = whole && (message.files.length > 0 || FORWARDED.test(message.text));
    if (!hasExtras && (message.ts === message.thread || !mayHaveMore)) return "";
    const wasOverheard = record.overheard;
    conversation.save({ overheard: false });
    const after = whole ? undefined : (this.#quotedUpTo ?? record.seen);
    const all = await this.#services.slack.thread(place, after).catch((error: unknown) => {
      conversation.note(`The thread's earlier messages could not be read: ${messageOf(error)}`);
      conversation.save({ overheard: true });
      return [];
    });
    const isKnown = ({ ts, from }: (typeof all)[number]) =>
      !whole && !isNew && (from === "this bot" || ts in record.begun || record.finished.includes(ts));
    const isOverheard = (each: (typeof all)[number]) => each.from === "person" && isBefore(message.ts, each.ts);
    // A goal's model is another, and what came after this message is for the next.
    if (whole ? wasOverheard : all.some(isOverheard)) conversation.save({ overheard: true });
    const earlier = all.filter((each) => isBefore(each.ts, message.ts) && !isKnown(each));
    return quoteThread(this.#services, channel, hasExtras ? [...earlier, message] : earlier);
  }

  /** Resolves, once the work has ended, to whether there was any. */
  async #stop(): Promise<boolean> {
    if (!this.#queue.busy) return false;
    this.#queue.stop();
    await this.#queue.add({ run: async () => {} });
    return true;
  }

  #word(word: Word, user: string): Promise<void> {
    if (!waits(word)) return runWord(this.conversation, word);
    return this.#inLine(user, ({ signal }) => runWord(this.conversation, word, signal));
  }

  /** For work that cannot join a running turn. */
  #inLine(user: string, run: Parameters<WorkQueue["add"]>[0]["run"]): Promise<void> {
    if (this.#queue.busy) this.#whisper(user, "That comes after what I am doing. `stop` ends both.");
    return this.#queue.add({ run });
  }

  #whisper(user: string, hint: string): void {
    const { slack, log } = this.#services;
    slack.whisper(this.conversation.place, user, hint).catch((error) => log(messageOf(error)));
  }

  /** Rejects only if the process is ending, or if Slack takes no message. */
  async #reporting(work: Promise<unknown>): Promise<void> {
    const { closing, log } = this.#services;
    try {
      await work;
    } catch (error) {
      closing.throwIfAborted();
      const isStop =
        (error instanceof HostError && error.kind === "cancelled") || (error as Error).name === "AbortError";
      if (!isStop) log(`In ${this.conversation.place.channel}: ${messageOf(error)}`);
      await this.conversation.post(isStop ? "Stopped." : `That did not work:\n${codeBlock(messageOf(error))}`);
    }
  }
}
