import { median } from "../support/measure.ts";
import type { Case } from "./options.ts";
import { PLACES, type Run, WAYS } from "./run.ts";

export type CaseRun = Pick<Case, "name" | "language" | "commit"> & Run;

const COUNTS: Record<string, (run: Run) => boolean> = {
  Runs: () => true,
  Done: ({ outcome }) => outcome === "done",
  Review: ({ outcome }) => outcome === "review",
  Other: ({ outcome }) => outcome !== "done" && outcome !== "review",
  "Kept whole": ({ kept_whole }) => kept_whole,
  Wrong: ({ right }) => !right,
};

const countsOf = (runs: Run[]) => Object.values(COUNTS).map((counts) => `${runs.filter(counts).length}`);

function medianAndMost(values: number[], digits: number): string {
  if (values.length === 0) return "-";
  return `${median(values).toFixed(digits)} (${Math.max(...values).toFixed(digits)})`;
}

export function byRepository(runs: CaseRun[]): string {
  const row = (name: string, language: string, own: CaseRun[]) => {
    const commits = new Set(own.map(({ commit }) => commit));
    return [name, language, `${commits.size}`, ...countsOf(own)];
  };
  const rows = [...new Map(runs.map(({ name, language }) => [name, language]))].map(([name, language]) => {
    const own = runs.filter((run) => run.name === name);
    return row(name, language, own);
  });
  return markdown(["Repository", "Language", "Commits", ...Object.keys(COUNTS)], [...rows, row("Total", "", runs)]);
}

export function byWay(runs: Run[]): string {
  const rows = WAYS.flatMap((way) =>
    PLACES.flatMap((place) => {
      const own = runs.filter((run) => run.way === way && run.place === place);
      const rounds = own.map((run) => run.rounds);
      const checks = own.map((run) => run.check_runs);
      const seconds = (["own_start_ms", "own_ms_per_round"] as const).map((name) =>
        own.flatMap((run) => run[name] ?? []).map((ms) => ms / 1000),
      );
      const costs = [
        medianAndMost(rounds, 0),
        medianAndMost(checks, 0),
        ...seconds.map((some) => medianAndMost(some, 1)),
      ];
      return own.length > 0 ? [[way, place, ...countsOf(own), ...costs]] : [];
    }),
  );
  const table = markdown(
    ["Way", "Place", ...Object.keys(COUNTS), "Rounds", "Check runs", "Own s to start", "Own s a round"],
    rows,
  );
  return `${table}\n\nThe last four are medians, with the most in brackets. Check runs include the baseline.`;
}

/** The first two columns hold names, and the others figures. */
function markdown(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width, column) => (column < 2 ? "" : ":").padStart(width, "-"));
  const pad = (cell: string, column: number) => cell[column < 2 ? "padEnd" : "padStart"](widths[column] ?? 0);
  return [header, rule, ...rows].map((cells) => `| ${cells.map(pad).join(" | ")} |`).join("\n");
}
