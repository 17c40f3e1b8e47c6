import type { SessionEvent } from "@pi2/sdk";
import { HostError } from "./host-error.ts";

export interface NumberedEvent {
  /** From 1, without gaps. */
  id: number;
  event: SessionEvent;
}

/** The latest events. A reader holds only its place in them, so a slow one costs nothing and holds up nobody. */
export class EventLog {
  lastId = 0;
  readonly #capacity: number;
  readonly #ring: SessionEvent[] = [];
  readonly #sleeping = new Set<() => void>();
  #ended = false;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  append(event: SessionEvent): void {
    this.#ring[this.lastId++ % this.#capacity] = event;
    this.#wake();
  }

  /** Readers get what is left, and then end. */
  end(): void {
    this.#ended = true;
    this.#wake();
  }

  async *read(after: number, signal?: AbortSignal): AsyncGenerator<NumberedEvent> {
    const wake = () => this.#wake();
    signal?.addEventListener("abort", wake);
    try {
      for (let id = after; !signal?.aborted; ) {
        if (id === this.lastId) {
          if (this.#ended) return;
          await new Promise<void>((resolve) => this.#sleeping.add(resolve));
          continue;
        }
        const event = id < this.lastId && id >= this.lastId - this.#capacity && this.#ring[id % this.#capacity];
        if (!event) throw new HostError("missed_events", `The events after ${id} are not kept. Read the transcript.`);
        yield { id: ++id, event };
      }
    } finally {
      signal?.removeEventListener("abort", wake);
    }
  }

  #wake(): void {
    if (this.#sleeping.size === 0) return;
    for (const resolve of this.#sleeping) resolve();
    this.#sleeping.clear();
  }
}
