export type Listener<Event> = (event: Event) => unknown;

/** An event emitter. A listener that throws or rejects affects neither the agent nor other listeners. */
export class Bus<Event> {
  readonly #listeners = new Set<Listener<Event>>();

  /** Returns the function that stops listening. */
  on(listener: Listener<Event>): () => void {
    if (typeof listener !== "function") throw new TypeError("on() takes one function, which hears every event.");
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(event: Event): void {
    for (const listener of this.#listeners) {
      try {
        const result = listener(event);
        if (result instanceof Promise) result.catch(() => {});
      } catch {}
    }
  }

  /** Starts `work`, and yields the events until it has settled. Leaving the loop early calls `cancel`. */
  async *during(work: () => Promise<unknown>, cancel: () => void): AsyncGenerator<Event> {
    const queue: Event[] = [];
    let wake = () => {};
    let running = true;
    const stopListening = this.on((event) => {
      queue.push(event);
      wake();
    });
    const finished = work().finally(() => {
      running = false;
      stopListening();
      wake();
    });
    // Its failure is thrown below, once the events before it are out.
    finished.catch(() => {});
    try {
      while (running || queue.length > 0) {
        if (queue.length === 0) await new Promise<void>((resolve) => (wake = resolve));
        yield* queue.splice(0);
      }
    } finally {
      if (running) cancel();
      await finished;
    }
  }
}
