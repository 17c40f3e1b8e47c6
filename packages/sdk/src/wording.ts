// How figures and events are written, so that every front end writes them alike.
import type { EventUsage } from "@pi2/agent-core";
import type { Reasoning } from "@pi2/ai";
import type { SessionEvent } from "./events.ts";

/** Such as `↑1.2k ↓0.3k tok · ~$0.0042`. */
export function footer({ usage, cost_usd }: { usage: EventUsage; cost_usd: number | null }): string {
  return `↑${tokens(usage.input + usage.cache_read + usage.cache_write)} ↓${tokens(usage.output)} tok · ${dollars(cost_usd)}`;
}

/** The share of the input that the service read from its cache, such as `94%`. */
export function cachedShare({ input, cache_read, cache_write }: EventUsage): string {
  return `${Math.floor((100 * cache_read) / (input + cache_read + cache_write || 1))}%`;
}

/** Such as `in 8 s`, or `at 14:05, in 3 h 20 min`, in local time. */
export function afterWait(ms: number, now = Date.now()): string {
  if (ms < 120_000) return `in ${Math.ceil(ms / 1000)} s`;
  const minutes = Math.ceil(ms / 60_000);
  const then = new Date(now + ms);
  const day = minutes < 24 * 60 ? "" : ` on ${then.toDateString().slice(0, 10)}`;
  const length = minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `at ${then.toTimeString().slice(0, 5)}${day}, in ${length}`;
}

export const goalFooter = (spent: Parameters<typeof footer>[0]) =>
  `${footer(spent)} · ${cachedShare(spent.usage)} of the input from cache`;

export function tokens(count: number): string {
  if (count < 100) return String(count);
  return count < 999_950 ? `${(count / 1e3).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

export function dollars(cost: number | null): string {
  if (cost === null) return "n/a";
  if (cost === 0) return "$0";
  return cost < 0.0001 ? "<$0.0001" : `~$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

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

export function oneLine(text: string, width = 120): string {
  const characters = [
    ...text
      .slice(0, width * 8)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > width ? `${characters.slice(0, width - 1).join("")}…` : characters.join("");
}

/** Columns, two spaces apart. */
export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
