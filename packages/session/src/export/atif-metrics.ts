// Tokens and cost as ATIF counts them: the prompt includes what was cached.
import type { Origin, Usage } from "@pi2/ai";
import { addUsage, NO_USAGE } from "@pi2/ai/internal";
import type { Line } from "../format.ts";

export interface Spent {
  usage: Usage;
  cost: number | null;
}

export type SpendLine = Extract<Line, { type: "spend" }>;

export const modelName = ({ provider, model }: Origin) => `${provider}/${model}`;

/** A cost that is not known is left out. */
export function metricsOf({ usage: { input, output, cacheRead, cacheWrite }, cost }: Spent) {
  return {
    prompt_tokens: Math.round(input + cacheRead + cacheWrite),
    completion_tokens: Math.round(output),
    cached_tokens: Math.round(cacheRead),
    cost_usd: cost ?? undefined,
    extra: cacheWrite ? { cache_creation_input_tokens: Math.round(cacheWrite) } : undefined,
  };
}

export function totalsOf(spend: SpendLine[]) {
  const all = metricsOf(sum(spend));
  const names = [...new Set(spend.map(({ model }) => modelName(model)))];
  const ofModel = (name: string) => metricsOf(sum(spend.filter(({ model }) => modelName(model) === name)));
  return {
    total_prompt_tokens: all.prompt_tokens,
    total_completion_tokens: all.completion_tokens,
    total_cached_tokens: all.cached_tokens,
    total_cost_usd: all.cost_usd,
    extra: { requests: spend.length, models: Object.fromEntries(names.map((name) => [name, ofModel(name)])) },
  };
}

function sum(spend: Spent[]): Spent {
  const usage = spend.reduce((total, one) => addUsage(total, one.usage), NO_USAGE);
  const isKnown = spend.every(({ cost }) => cost !== null);
  return { usage, cost: isKnown ? spend.reduce((total, { cost }) => total + (cost ?? 0), 0) : null };
}

/**
 * The bill of each reply. It is logged before the reply, among those of failed requests and of other agents, but
 * after one that was interrupted. Where the service reported no usage, the bill has an estimate.
 */
export function costOfReplies(lines: Line[]): Map<Line, Spent> {
  const bills = new Map<Line, Spent>();
  let open: SpendLine[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.type === "spend") open.push(line);
    if ((line.type !== "message" && line.type !== "goal_message") || line.message.role !== "assistant") continue;
    const { origin, usage, stopReason } = line.message;
    const next = lines[index + 1];
    const candidates = stopReason !== "aborted" ? open : next?.type === "spend" ? [next] : [];
    const ofModel = candidates.filter(({ model }) => modelName(model) === modelName(origin));
    const bill = ofModel.findLast((one) => one.usage.input === usage.input && one.usage.output === usage.output);
    const found = bill ?? ofModel.at(-1);
    if (found) bills.set(line, found);
    open = [];
  }
  return bills;
}
