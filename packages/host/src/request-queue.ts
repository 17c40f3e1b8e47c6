export type Job<Result = void> = (overtaking: boolean) => Promise<Result>;

/** Runs jobs one at a time, in order, but for those that may overtake. */
export class RequestQueue {
  /** Each starts its job, if that may overtake by now. */
  readonly #hurried = new Set<() => void>();
  #inOrder: Promise<unknown> = Promise.resolve();
  #overtaking: Promise<unknown> = Promise.resolve();

  /** Resolves when the jobs so far are done. */
  get idle(): Promise<unknown> {
    return this.#inOrder.then(() => this.#overtaking);
  }

  /** `mayOvertake` is asked now, and at each `reconsider` until the job's turn comes. */
  add<Result>(job: Job<Result>, mayOvertake?: () => boolean): Promise<Result> {
    return new Promise((resolve, reject) => {
      let started = false;
      const start = () => {
        started = true;
        this.#hurried.delete(hurry);
      };
      const hurry = () => {
        if (!mayOvertake?.()) return;
        start();
        this.#overtaking = this.#overtaking.then(() => job(true)).then(resolve, reject);
      };
      if (mayOvertake) this.#hurried.add(hurry);
      hurry();
      if (started) return;
      this.#inOrder = this.#inOrder.then(async () => {
        if (started) return;
        start();
        await this.#overtaking.then(() => job(false)).then(resolve, reject);
      });
    });
  }

  reconsider(): void {
    for (const hurry of this.#hurried) hurry();
  }
}
