import type { Hooks, Route } from "@pi2/agent-core";

const FIRST_WAIT_MS = 1000;
const LONGEST_BACKOFF_MS = 300_000;
/** About four minutes of backoff. Each such reply is billed, and a model that thinks it is done may give no other. */
const MAX_EMPTY_REPLIES = 10;

/**
 * Retries through outages and rate limits that would end a normal turn, since nobody is there to restart a goal. It
 * waits until the stated time, or with backoff. If a fallback chain is exhausted, it waits for the model that can be
 * back first.
 */
export function waitOutOutages(): Hooks {
  const down = new Map<Route["model"], { route: Route; until: number }>();
  let waits = 0;
  let emptyReplies = 0;
  const forget = () => {
    down.clear();
    waits = 0;
    emptyReplies = 0;
  };

  return {
    name: "outages",
    beforeTurn: forget,
    afterStep({ reply, results }) {
      if (results.length > 0 || reply.content.some((part) => part.type === "text" && part.text.trim())) return forget();
      // The checks then decide, as after any other turn.
      if (++emptyReplies === MAX_EMPTY_REPLIES)
        return { stop: { outcome: "stuck", reason: `The model gave ${MAX_EMPTY_REPLIES} empty replies in a row.` } };
    },
    onRequestError({ error, recovery }, context) {
      const { model, reasoning } = context.setup;
      const now = Date.now();
      if (error.retryable || error.resets || (error.kind === "transient" && emptyReplies > 0))
        down.set(model, { route: { model, reasoning }, until: now + (error.retryAfterMs ?? 0) });
      else down.delete(model);
      if (recovery.action !== "fail" || error.kind === "overflow") return;
      const backoff = Math.min(LONGEST_BACKOFF_MS, FIRST_WAIT_MS * 2 ** waits);
      const [first] = [...down.values()]
        .map(({ route, until }) => ({ route, delayMs: Math.max(backoff, until - now) }))
        .sort((a, b) => a.delayMs - b.delayMs);
      if (!first) return;
      waits++;
      context.configure(first.route);
      return { action: "retry", delayMs: first.delayMs };
    },
  };
}
