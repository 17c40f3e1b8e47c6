import type { Hooks } from "../hooks.ts";

/** Allows `max` tool calls a turn, then one more request in which to wrap up. */
export function callLimit(max: number): Hooks {
  let answered = 0;
  let admitted = 0;
  let wrappingUp = false;
  const reason = `The limit of ${max} tool ${max === 1 ? "call" : "calls"} for this turn is used up.`;

  return {
    name: "call limit",
    beforeTurn() {
      answered = admitted = 0;
      wrappingUp = false;
    },
    beforeToolCall() {
      if (++admitted > max || wrappingUp) return { block: `${reason} This call was not run.` };
    },
    afterStep({ results }) {
      if (wrappingUp) return { stop: { outcome: "limit", reason } };
      // Invalid calls never reach `beforeToolCall`, and they count too.
      answered += results.length;
      admitted = Math.max(admitted, answered);
      wrappingUp = results.length > 0 && admitted >= max;
      if (wrappingUp) return { say: `${reason} Call no more tools: say what is done, and what remains.` };
    },
  };
}
