import assert from "node:assert/strict";
import type { ScriptedReply } from "../../packages/testkit/src/index.ts";
import { sum } from "../support/measure.ts";
import { type Lane, run } from "./lane.ts";
import type { Model } from "./model.ts";

/** Every script ends with this word, and the agent must print it. */
export const LAST_WORD = "FINISHED";

/** Runs the agent through a script. No time that it returns includes the server's judging or encoding. */
export async function play(lane: Lane, model: Model, script: ScriptedReply[], { resume = false } = {}) {
  const log = model.load(script);
  const { started, exited, cost, output } = await run(lane, lane.agent.print("hello", resume));
  const { times, last } = log;
  const [first] = times;
  assert(first && last && times.length === script.length, `It made ${times.length} requests, not ${script.length}.`);
  assert(output.includes(LAST_WORD), `It did not print the answer: ${output.slice(-300)}`);

  // It is the agent's turn from the first byte of each reply to the last of its next request, or to its exit.
  const turnsMs = times.map(({ began = Number.NaN }, n) => (times[n + 1]?.received ?? exited) - began);
  const firstRequestMs = first.received - started;
  return {
    firstRequestMs,
    stepsMs: turnsMs.slice(0, -1),
    afterFirstRequestMs: sum(turnsMs),
    wallMs: firstRequestMs + sum(turnsMs),
    cost,
    last,
    prefixBreaks: log.prefixBreaks,
    sideRequests: log.asides + model.server.probes.length,
  };
}
