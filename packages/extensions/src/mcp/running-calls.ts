/**
 * The calls that are running on one connection, and their time limits. The SDK's own limit cannot be paused, and would
 * run out while the user thinks about a server's question.
 */
export class RunningCalls {
  readonly #limitMs: number;
  readonly #timers = new Map<AbortController, NodeJS.Timeout | undefined>();
  #questions = 0;
  #any = new AbortController();

  constructor(seconds: number) {
    this.#limitMs = seconds * 1000;
  }

  get size(): number {
    return this.#timers.size;
  }

  /** `work` gets a signal that aborts when its time is up, and the function that gives it that time anew. */
  async run<Result>(work: (expired: AbortSignal, restart: () => void) => Promise<Result>): Promise<Result> {
    const call = new AbortController();
    this.#restart(call);
    try {
      return await work(call.signal, () => this.#timers.has(call) && this.#restart(call));
    } finally {
      clearTimeout(this.#timers.get(call));
      this.#timers.delete(call);
      if (this.size === 0) {
        this.#any.abort();
        this.#any = new AbortController();
      }
    }
  }

  /** Stops every clock, since older revisions do not say which call asks. The signal aborts when no call is left. */
  async whileAsking<Answer>(ask: (ended: AbortSignal) => Promise<Answer>): Promise<Answer> {
    const count = (change: number) => {
      this.#questions += change;
      for (const call of this.#timers.keys()) this.#restart(call);
    };
    count(1);
    return ask(this.#any.signal).finally(() => count(-1));
  }

  #restart(call: AbortController): void {
    clearTimeout(this.#timers.get(call));
    const expire = () => call.abort(new DOMException("Timed out", "TimeoutError"));
    this.#timers.set(call, this.#questions > 0 ? undefined : setTimeout(expire, this.#limitMs));
  }
}
