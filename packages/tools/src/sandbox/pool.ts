// For a process that has many sessions, such as a bot. Each sandbox holds a Node process, which takes about 8 MB.

/** A sandbox that is not kept starts again with its session's next command, and finds its `/tmp` as it was. */
const IDLE_KEPT = 4;

/** How to end each idle sandbox, longest idle first. */
const idle = new Map<object, () => Promise<void>>();
let starting: Promise<unknown> = Promise.resolve();

/** One at a time, since a start holds up the event loop, and many at once would all take their memory at once. */
export function startInTurn<Result>(start: () => Promise<Result>): Promise<Result> {
  const next = starting.then(start);
  starting = next.catch(() => {});
  return next;
}

export function markIdle(sandbox: object, end: () => Promise<void>): void {
  idle.delete(sandbox);
  idle.set(sandbox, end);
  for (const [oldest, endOldest] of [...idle].slice(0, -IDLE_KEPT)) {
    idle.delete(oldest);
    endOldest().catch(() => {});
  }
}

export function unmarkIdle(sandbox: object): void {
  idle.delete(sandbox);
}
