export type Job = (overtaking: boolean) => Promise<void>;

/** Runs jobs one at a time, in order, but for those that may overtake. */
export class RequestQueue {
  readonly #hurried = new Map<Job, () => boolean>();
  #inOrder: Promise<void> = Promise.resolve();
  #overtaking: Promise<void> = Promise.resolve();

  /** Resolves when the jobs so far are done. */
  get idle(): Promise<void> {
    return this.#inOrder.then(() => this.#overtaking);
  }

  /** `mayOvertake` is asked now, and at each `reconsider` until the job's turn comes. */
  add(job: Job, mayOvertake?: () => boolean): void {
    if (mayOvertake?.()) {
      this.#overtake(job);
      return;
    }
    if (mayOvertake) this.#hurried.set(job, mayOvertake);
    this.#inOrder = this.#inOrder.then(async () => {
      if (mayOvertake && !this.#hurried.delete(job)) return;
      await this.#overtaking;
      await job(false);
    });
  }

  reconsider(): void {
    for (const [job, mayOvertake] of this.#hurried) {
      if (!mayOvertake()) continue;
      this.#hurried.delete(job);
      this.#overtake(job);
    }
  }

  #overtake(job: Job): void {
    this.#overtaking = this.#overtaking.then(() => job(true));
  }
}
