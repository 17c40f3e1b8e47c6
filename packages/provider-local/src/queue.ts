/** Runs jobs one at a time. An aborted job rejects at once, but the next still waits until it has really stopped. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();
  #all = new AbortController();

  run<T>(signal: AbortSignal | undefined, job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const stop = AbortSignal.any([this.#all.signal, signal ?? this.#all.signal]);
    return new Promise((resolve, reject) => {
      stop.throwIfAborted();
      const abort = () => reject(stop.reason);
      stop.addEventListener("abort", abort);
      this.#last = this.#last
        .then(() => (stop.aborted ? abort() : job(stop).then(resolve)))
        .catch(reject)
        .finally(() => stop.removeEventListener("abort", abort));
    });
  }

  /** Aborts the jobs so far, running or waiting. */
  abortAll(reason: Error): void {
    this.#all.abort(reason);
    this.#all = new AbortController();
  }
}
