import { costOf, type ModelInfo, type Usage } from "@pi2/ai";
import { NO_USAGE } from "@pi2/ai/internal";
import type { Entry } from "./conversation.ts";
import type { HookContext } from "./hooks.ts";
import { estimateTokens, measureContext } from "./tokens.ts";

export interface Attempt {
  /** What the service reported, if it got that far. */
  usage?: Usage;
  /** All that it streamed. */
  output: string;
  finished: boolean;
}

/**
 * The bill for one attempt, at its own model's price. A service charges for a stream that broke, and some never say
 * what they charge, so the missing counts are estimated: a budget must not miss them.
 */
export function spendEntry(
  { provider, wire, model, price }: ModelInfo,
  attempt: Attempt,
  { conversation, setup }: HookContext,
): Entry | undefined {
  const { usage: reported = NO_USAGE, output, finished } = attempt;
  if (!finished && !output && !attempt.usage) return undefined;
  const usage = { ...reported };
  const silent = !Object.values(reported).some(Boolean);
  if (silent) usage.input = measureContext(conversation, setup).total;
  if (silent || !finished) usage.output = Math.max(usage.output, estimateTokens(output));
  return {
    type: "spend",
    model: { provider, wire, model },
    usage,
    cost: price ? costOf(usage, price) : (usage.cost ?? null),
  };
}
