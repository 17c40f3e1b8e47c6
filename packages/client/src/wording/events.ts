import { afterWait, cachedShare, dollars, tokens } from "@pi2/ai/text";
import type { EventUsage, Reasoning, SessionEvent } from "@pi2/sdk";

/** Such as `↑1.2k ↓0.3k tok · ~$0.0042`. */
export function footer({ usage, cost_usd }: { usage: EventUsage; cost_usd: number | null }): string {
  return `↑${tokens(usage.input + usage.cache_read + usage.cache_write)} ↓${tokens(usage.output)} tok · ${dollars(cost_usd)}`;
}

export const goalFooter = (spent: Parameters<typeof footer>[0]) =>
  `${footer(spent)} · ${cachedShare(spent.usage)} of the input from cache`;

export function routeText({ model, reasoning }: { model: string; reasoning: Reasoning | null }): string {
  return reasoning ? `${model}/${reasoning}` : model;
}

/** A line on what pi2 itself did, for the events that call for one. */
export function remarkOn(event: SessionEvent): [text: string, severity: "info" | "warning"] | undefined {
  switch (event.type) {
    case "notice":
      return [event.message, "info"];
    case "auto":
    case "escalate":
      return [`${event.type === "auto" ? "Auto" : "Escalating"}: ${routeText(event)} (${event.why})`, "info"];
    case "compaction":
      return [`Compacted from ${tokens(event.tokens_before)} to ${tokens(event.tokens_after)} tokens.`, "info"];
    case "recover": {
      const wait = event.delay_ms ? ` ${afterWait(event.delay_ms)}` : "";
      const next = event.action === "fallback" ? `Going on with ${event.target}` : `Trying again${wait}`;
      return event.action === "fail" ? undefined : [`${next}: ${event.message}`, "warning"];
    }
    case "turn_complete":
      // An `error` has told of a failure.
      return event.reason && event.outcome !== "failed" ? [event.reason, "warning"] : undefined;
    default:
      return undefined;
  }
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
