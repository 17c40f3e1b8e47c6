// Pure: it sees only numbers, so that it can run anywhere and be replayed.
import type { CheckResult } from "./checks/result.ts";

/** How things stood after a round. Round 0 is the baseline. */
interface Standing {
  round: number;
  checks: Pick<CheckResult, "ok" | "exitCode" | "passed" | "failed" | "skipped" | "loadError">[];
  verifiedTasks: number;
}

export interface Monitor {
  /** The best value so far of each measure; higher is better. */
  bests: Record<string, number>;
  /** The best round as a whole, and its rank. */
  best?: { round: number; rank: number[] };
  /** Rounds since the last progress, or since the last remedy. */
  stale: number;
  replanned: boolean;
}

interface Observation {
  monitor: Monitor;
  /** Some measure is at a new best. */
  progress: boolean;
  /** As a whole, against the best round before it. */
  trend: "better" | "same" | "worse";
}

export const NEW_MONITOR: Monitor = { bests: {}, stale: 0, replanned: false };

/** Progress is measured against the best so far, so that swinging between two states is none. */
export function observe(monitor: Monitor, standing: Standing): Observation {
  const bests = { ...monitor.bests };
  let progress = false;
  for (const [measure, value] of measuresOf(standing, bests)) {
    progress ||= value > (bests[measure] ?? value);
    bests[measure] = Math.max(value, bests[measure] ?? value);
  }
  const rank = rankOf(standing);
  const lead = monitor.best
    ? (rank.map((value, index) => value - (monitor.best?.rank[index] ?? 0)).find(Boolean) ?? 0)
    : 1;
  const best = lead > 0 ? { round: standing.round, rank } : monitor.best;
  const stale = progress || standing.round === 0 ? 0 : monitor.stale + 1;
  return {
    monitor: { ...monitor, bests, best, stale },
    progress,
    trend: lead > 0 ? "better" : lead < 0 ? "worse" : "same",
  };
}

/** What to do about a lack of progress: first a stronger model, then once a new plan, then nothing more. */
export function remedyFor(
  { stale, replanned }: Monitor,
  patience: number,
  canClimb: boolean,
): "climb" | "replan" | "stop" | undefined {
  if (stale < patience) return undefined;
  if (canClimb) return "climb";
  return replanned ? "stop" : "replan";
}

/** A run that exited 0 but did not satisfy the guard proves nothing by its numbers. */
const credible = (check: Standing["checks"][number]) => check.ok || check.exitCode !== 0;

function measuresOf({ checks, verifiedTasks }: Standing, bests: Monitor["bests"]): [string, number][] {
  const measures: [string, number][] = [
    ["checks", checks.filter(({ ok }) => ok).length],
    ["tasks", verifiedTasks],
  ];
  for (const [index, check] of checks.entries()) {
    const { passed, failed, skipped, loadError } = check;
    const counts = credible(check) && !loadError;
    measures.push([`passed ${index}`, counts ? passed : 0], [`loads ${index}`, counts && passed + failed > 0 ? 1 : 0]);
    // Errors of a compiler or a linter have no total, so they are compared with each other.
    if (counts && failed > 0) measures.push([`failures ${index} of ${passed && passed + failed + skipped}`, -failed]);
    // Fewer load errors are something only as long as no test has ever run.
    if (loadError && failed > 0 && !bests[`loads ${index}`]) measures.push([`load errors ${index}`, -failed]);
  }
  return measures;
}

function rankOf({ checks, verifiedTasks }: Standing): number[] {
  const sum = (of: (check: Standing["checks"][number]) => number) =>
    checks.filter(credible).reduce((total, check) => total + of(check), 0);
  return [
    sum(({ ok }) => Number(ok)),
    sum(({ loadError }) => Number(!loadError)),
    sum(({ passed, loadError }) => (loadError ? 0 : passed)),
    verifiedTasks,
    -sum(({ failed }) => failed),
  ];
}
