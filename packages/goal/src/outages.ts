import type { Hooks } from "@pi2/agent-core";

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 300_000;
/** The ordinary retries have been spent by this attempt. */
const FIRST_LONG_ATTEMPT = 4;

/** Nobody is there to start a goal again, so where a turn would give up on a rate limit or an outage, it waits. */
export const waitOutOutages: Hooks = {
  name: "outages",
  onRequestError({ error, attempt, recovery }) {
    if (recovery.action !== "fail" || !error.retryable) return;
    const backoff = FIRST_WAIT_MS * 2 ** Math.max(0, attempt - FIRST_LONG_ATTEMPT);
    return { action: "retry", delayMs: Math.min(LONGEST_WAIT_MS, Math.max(backoff, error.retryAfterMs ?? 0)) };
  },
};
