import type { Hooks, Route } from "@pi2/agent-core";

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 300_000;

/**
 * Nobody is there to start a goal again, so where a turn would give up on a rate limit or an outage, it waits. If a
 * fallback chain has run out meanwhile, it goes back to the first model that was only down.
 */
export function waitOutOutages(): Hooks {
  let down: Route | undefined;
  let waits = 0;
  const forget = () => {
    down = undefined;
    waits = 0;
  };

  return {
    name: "outages",
    beforeTurn: forget,
    afterStep: forget,
    onRequestError({ error, recovery }, context) {
      const { model, reasoning } = context.setup;
      if (error.retryable) down ??= { model, reasoning };
      else if (model === down?.model) down = undefined;
      if (recovery.action !== "fail" || !down || error.kind === "overflow") return;
      context.configure(down);
      const backoff = FIRST_WAIT_MS * 2 ** waits++;
      return { action: "retry", delayMs: Math.min(LONGEST_WAIT_MS, Math.max(backoff, error.retryAfterMs ?? 0)) };
    },
  };
}
