/** Someone waits for an `urgent` call. The others leave it some room, and `idle` ones also keep a steady pace. */
const PRIORITIES = ["urgent", "soon", "idle"] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface Rate {
  calls: number;
  ms: number;
  /** The least time between two idle calls. */
  idleGapMs?: number;
}

/** Lets at most so many calls through in any window of time, the most urgent first. */
export class RateLimit {
  readonly #rate: Rate;
  readonly #waiting: { priority: Priority; start(): void }[] = [];
  /** A call counts from its start until a window after its end, since Slack saw it at some time in between. */
  #ended: number[] = [];
  #running = 0;
  #pausedUntil = 0;
  #nextIdle = 0;
  #timer?: NodeJS.Timeout;

  constructor(rate: Rate) {
    this.#rate = rate;
  }

  /** The signal withdraws the call while it waits. */
  async run<Value>(priority: Priority, signal: AbortSignal, call: () => Promise<Value>): Promise<Value> {
    signal.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const withdraw = () => {
        this.#waiting.splice(this.#waiting.indexOf(waiter), 1);
        reject(signal.reason);
      };
      const start = () => {
        signal.removeEventListener("abort", withdraw);
        resolve();
      };
      const waiter = { priority, start };
      signal.addEventListener("abort", withdraw, { once: true });
      this.#waiting.push(waiter);
      this.#waiting.sort((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority));
      this.#admit();
    });
    try {
      return await call();
    } finally {
      this.#running--;
      this.#ended.push(performance.now());
      this.#admit();
    }
  }

  pause(ms: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + ms);
  }

  #admit(): void {
    const { calls, ms, idleGapMs = 0 } = this.#rate;
    clearTimeout(this.#timer);
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      const now = performance.now();
      this.#ended = this.#ended.filter((time) => time + ms > now);
      const excess = this.#running + this.#ended.length - (next.priority === "urgent" ? calls : Math.ceil(calls * 0.8));
      const room = excess < 0 ? 0 : (this.#ended[excess] ?? now) + ms;
      const due = Math.max(room, this.#pausedUntil, next.priority === "idle" ? this.#nextIdle : 0);
      if (due > now) {
        this.#timer = setTimeout(() => this.#admit(), due - now);
        return;
      }
      if (next.priority === "idle") this.#nextIdle = now + idleGapMs;
      this.#running++;
      this.#waiting.shift();
      next.start();
    }
  }
}
