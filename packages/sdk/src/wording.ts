// How figures and events are written, so that every front end writes them alike.
import type { EventUsage } from "@pi2/agent-core";
import type { Reasoning } from "@pi2/ai";
import type { SessionEvent } from "./events.ts";

/** Such as `↑1.2k ↓0.3k tok · ~$0.0042`. */
export function footer({ usage, cost_usd }: { usage: EventUsage; cost_usd: number | null }): string {
  return `↑${tokens(usage.input + usage.cache_read + usage.cache_write)} ↓${tokens(usage.output)} tok · ${dollars(cost_usd)}`;
}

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
      const wait = event.delay_ms ? ` in ${Math.ceil(event.delay_ms / 1000)} s` : "";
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
