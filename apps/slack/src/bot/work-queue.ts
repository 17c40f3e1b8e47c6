// A thread does one thing at a time. A message that comes meanwhile joins the turn or goal that is running.
import type { LiveSession } from "@pi2/host";
import type { Prompt } from "./prompt.ts";

export interface Work {
  signal: AbortSignal;
  /** The `order` of its job, and of each that has joined it. */
  orders(): string[];
  /** Runs a turn or a goal of `session`, which messages can join. */
  steerable<Result>(session: LiveSession, run: () => Promise<Result>): Promise<Result>;
}

export interface Job {
  run(work: Work): Promise<void>;
  /** Names the message or the run of a schedule that it is for. */
  order?: string;
  /** With one, it steers the running work, and is run only if the model has not read it there. */
  prompt?: Prompt;
}

interface Queued extends Job {
  settle(outcome?: Promise<void>): void;
}

export class WorkQueue {
  readonly #closing: AbortSignal;
  #waiting: Queued[] = [];
  #stop?: AbortController;
  /** Set while the running work can be steered. */
  #steer?: (job: Queued) => void;

  constructor(closing: AbortSignal) {
    this.#closing = closing;
  }

  get busy(): boolean {
    return this.#stop !== undefined;
  }

  /** Settles with the job, or with the work that it has joined. One that `stop` has dropped resolves. */
  add(job: Job): Promise<void> {
    return new Promise((settle) => {
      const queued = { ...job, settle };
      if (job.prompt && this.#steer) return this.#steer(queued);
      this.#waiting.push(queued);
      if (!this.busy) void this.#drain();
    });
  }

  /** Stops what runs, and drops what waits. */
  stop(): void {
    for (const { settle } of this.#waiting.splice(0)) settle();
    this.#steer = undefined;
    this.#stop?.abort();
  }

  async #drain(): Promise<void> {
    for (let job = this.#waiting.shift(); job && !this.#closing.aborted; job = this.#waiting.shift()) {
      this.#stop = new AbortController();
      const { signal } = this.#stop;
      const joined: Queued[] = [];
      const first = job;
      const orders = () => [first, ...joined].flatMap(({ order }) => order ?? []);
      const done = job.run({
        signal,
        orders,
        steerable: (session, run) => this.#steerable(session, run, joined, signal),
      });
      await done.catch(() => {});
      this.#stop = undefined;
      job.settle(done);
      for (const { settle } of joined) settle(this.#closing.aborted ? done : undefined);
    }
  }

  async #steerable<Result>(session: LiveSession, run: () => Promise<Result>, joined: Queued[], signal: AbortSignal) {
    const unsent: Queued[] = [];
    let sending = Promise.resolve();
    const send = async (job: Queued) => {
      const { text = "", files } = job.prompt ?? {};
      // With nothing to join, a steer would start a turn that nobody shows.
      const sent = session.busy && (await session.execute({ type: "steer", text, files }).catch(() => false));
      (sent ? joined : unsent).push(job);
    };
    const steer = (job: Queued) => {
      sending = sending.then(() => send(job));
    };
    const stopListening = session.on(({ type }) => {
      if (this.#steer || signal.aborted || (type !== "turn_start" && type !== "goal_start")) return;
      this.#steer = steer;
      for (const job of this.#waiting) if (job.prompt) steer(job);
      this.#waiting = this.#waiting.filter(({ prompt }) => !prompt);
    });
    try {
      return await run();
    } finally {
      stopListening();
      this.#steer = undefined;
      await sending;
      const taken = joined.length > 0 && (await session.execute({ type: "take_back" }).catch(() => undefined));
      const unread = taken ? joined.splice(Math.max(0, joined.length - taken.queued.length)) : [];
      if (signal.aborted) joined.push(...unread, ...unsent);
      else this.#waiting.unshift(...unread, ...unsent);
    }
  }
}
