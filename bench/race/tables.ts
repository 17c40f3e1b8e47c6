// The results as Markdown, which reads well on a terminal too.
import type { AgentName } from "./agents.ts";
import { figureOf, ratioOf, type Samples, type Verdict } from "./targets.ts";

export const shown = (value: number) =>
  Number.isFinite(value) ? value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 }) : "";

const shownRatio = (value: number) => (Number.isFinite(value) ? value.toFixed(2) : "");

/** The first `words` columns stand to the left, and the figures to the right. */
function table(head: string[], rows: string[][], words = 1): string {
  const widths = head.map((title, at) => Math.max(3, title.length, ...rows.map((row) => row[at]?.length ?? 0)));
  const rule = widths.map((width, at) => (at < words ? "-" : ":").padStart(width, "-"));
  const padded = (row: string[]) =>
    widths.map((width, at) => (at < words ? row[at]?.padEnd(width) : row[at]?.padStart(width)));
  return [head, rule, ...rows].map((row) => `| ${padded(row).join(" | ")} |`).join("\n");
}

export function mediansTable(samples: Samples, agents: AgentName[]): string {
  const bases = agents.includes("pi2") ? agents.filter((name) => name === "pi" || name === "floor") : [];
  return table(
    ["Median", ...agents, ...bases.map((base) => `pi2 ÷ ${base}`)],
    Object.keys(samples).map((row) => [
      row,
      ...agents.map((agent) => shown(figureOf(samples, row, agent))),
      ...bases.map((base) => shownRatio(ratioOf(samples, row, "pi2", base))),
    ]),
  );
}

export function verdictsTable(verdicts: Verdict[]): string {
  const rows = verdicts.map(({ row, target, figure, holds }) => [
    row,
    target,
    holds ? "holds" : "MISSED",
    String(Number(figure.toFixed(3))),
  ]);
  return table(["Row", "Target", "Result", "Figure"], rows, 3);
}
