// How figures are written, so that every front end writes them alike.
import type { EventUsage } from "@pi2/agent-core";
import type { Reasoning } from "@pi2/ai";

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
