import { cachedShare, dollars, tokens } from "@pi2/ai/text";
import type { EventUsage, Reasoning } from "@pi2/sdk";

/** Such as `↑1.2k ↓0.3k tok · ~$0.0042`. */
export function footer({ usage, cost_usd }: { usage: EventUsage; cost_usd: number | null }): string {
  return `↑${tokens(usage.input + usage.cache_read + usage.cache_write)} ↓${tokens(usage.output)} tok · ${dollars(cost_usd)}`;
}

export const goalFooter = (spent: Parameters<typeof footer>[0]) =>
  `${footer(spent)} · ${cachedShare(spent.usage)} of the input from cache`;

export function routeText({ model, reasoning }: { model: string; reasoning: Reasoning | null }): string {
  return reasoning ? `${model}/${reasoning}` : model;
}

/** Such as `0.4s`, `12s` or `3m 05s`. */
export function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  if (seconds < 10) return `${Math.ceil(ms / 100) / 10}s`;
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${String(seconds % 60).padStart(2, "0")}s`;
}

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Such as `50,000`. */
export const inFull = (count: number) => count.toLocaleString("en");
