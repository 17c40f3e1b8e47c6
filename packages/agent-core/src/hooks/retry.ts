import type { Hooks } from "../hooks.ts";

const MAX_RETRIES = 3;
const FIRST_DELAY_MS = 500;
const MAX_BACKOFF_MS = 8000;
/** A service that asks for longer is better left for another, or for later. */
const MAX_ASKED_MS = 60_000;

/** Tries a request again when its error may pass, after as long as the service asks or else a growing delay. */
export const retry: Hooks = {
  name: "retry",
  onRequestError({ error, attempt }) {
    if (!error.retryable) return;
    const asked = error.retryAfterMs;
    if (asked !== undefined && asked > MAX_ASKED_MS) {
      return {
        action: "fail",
        reason: `${error.message} The service asks for a wait of ${Math.ceil(asked / 1000)} s.`,
      };
    }
    if (attempt > MAX_RETRIES) return { action: "fail", reason: `${error.message} Gave up after ${attempt} tries.` };
    return { action: "retry", delayMs: asked ?? backoffMs(attempt) };
  },
};

/** Jittered, so that agents which failed together do not come back together. */
function backoffMs(attempt: number): number {
  const ceiling = Math.min(MAX_BACKOFF_MS, FIRST_DELAY_MS * 4 ** (attempt - 1));
  return Math.round(ceiling * (0.5 + Math.random() / 2));
}
