// A lock between processes: the folder `PATH.lock`, which its holder keeps touching. Every release must use this
// same scheme, or two of them would not exclude each other.
import { setTimeout as sleep } from "node:timers/promises";

interface LockOptions {
  /** How long a lock may go untouched before it counts as that of a killed process. */
  staleMs?: number;
  /** How long to wait for the holder. After that, the error has the code `ELOCKED`. */
  waitMs?: number;
  signal?: AbortSignal;
}

const STALE_MS = 10_000;
const library = async () => (await import("proper-lockfile")).default;

/** Resolves to the function that releases the lock, which never rejects. */
export async function acquireLock(
  path: string,
  { staleMs = STALE_MS, waitMs = Number.POSITIVE_INFINITY, signal }: LockOptions = {},
): Promise<() => Promise<void>> {
  const { lock } = await library();
  // The library's own retries cannot be aborted.
  for (const deadline = performance.now() + waitMs; ; await sleep(20 + Math.random() * 100, undefined, { signal })) {
    try {
      // Losing the lock after a long suspend is no reason to crash.
      const release = await lock(path, { stale: staleMs, realpath: false, onCompromised: () => {} });
      return () => release().catch(() => {});
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED" || performance.now() >= deadline) throw error;
    }
  }
}

export async function isLocked(path: string, staleMs = STALE_MS): Promise<boolean> {
  return (await library()).check(path, { stale: staleMs, realpath: false }).catch(() => false);
}
