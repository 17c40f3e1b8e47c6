// Node's event loop stands still for some milliseconds at each start of a program, and a turn starts dozens, mostly git.
// Fifty turns that began together would do so in step, and hold up Slack's acks for seconds.
import { setTimeout as sleep } from "node:timers/promises";

const GAP_MS = 50;
/** A timer that is later than this shows that the loop has enough to do. */
const LATE_MS = 15;
/** On a machine that is always busy, turns must still start. */
const LONGEST_GAP_MS = 1000;

/** Lets turns begin one after another, as fast as the event loop keeps up. A turn by itself does not wait. */
export class Starts {
  #free = Promise.resolve();

  next(): Promise<void> {
    const turn = this.#free;
    this.#free = turn.then(untilCalm);
    return turn;
  }
}

async function untilCalm(): Promise<void> {
  for (const end = performance.now() + LONGEST_GAP_MS; performance.now() < end; ) {
    const due = performance.now() + GAP_MS;
    await sleep(GAP_MS);
    if (performance.now() < due + LATE_MS) return;
  }
}
