// No I/O: it sees only numbers, so that it can be replayed.
import type { CheckResult } from "./checks/result.ts";

/** How things stood after a round. Round 0 is the baseline. */
interface RoundScore {
  round: number;
  checks: Pick<CheckResult, "ok" | "exitCode" | "passed" | "failed" | "skipped" | "loadError">[];
  /** The checks pass on changed files, and the guard has examined that. */
  accepted?: boolean;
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

/** Progress is measured against the best round so far, so alternating between two states does not count. */
export function observe(monitor: Monitor, score: RoundScore): Observation {
  const bests = { ...monitor.bests };
  let progress = false;
  for (const [measure, value] of measuresOf(score, bests)) {
    progress ||= value > (bests[measure] ?? value);
    bests[measure] = Math.max(value, bests[measure] ?? value);
  }
  const rank = rankOf(score);
  // Finished work beats the baseline even with fewer tests, since the goal may be to remove some.
  const lead =
    monitor.best && !score.accepted
      ? (rank.map((value, index) => value - (monitor.best?.rank[index] ?? 0)).find(Boolean) ?? 0)
      : 1;
  const best = lead > 0 ? { round: score.round, rank } : monitor.best;
  const stale = progress || score.accepted || score.round === 0 ? 0 : monitor.stale + 1;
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
  canEscalate: boolean,
): "escalate" | "replan" | "stop" | undefined {
  if (stale < patience) return undefined;
  if (canEscalate) return "escalate";
  return replanned ? "stop" : "replan";
}

/** The counts of a run that exited 0 but did not satisfy the guard mean nothing. */
const credible = (check: RoundScore["checks"][number]) => check.ok || check.exitCode !== 0;

function measuresOf({ checks, verifiedTasks }: RoundScore, bests: Monitor["bests"]): [string, number][] {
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
    // Fewer load errors count as progress only while no test has ever run.
    if (loadError && failed > 0 && !bests[`loads ${index}`]) measures.push([`load errors ${index}`, -failed]);
  }
  return measures;
}

function rankOf({ checks, verifiedTasks }: RoundScore): number[] {
  const sum = (of: (check: RoundScore["checks"][number]) => number) =>
    checks.filter(credible).reduce((total, check) => total + of(check), 0);
  return [
    sum(({ ok }) => Number(ok)),
    sum(({ loadError }) => Number(!loadError)),
    sum(({ passed, loadError }) => (loadError ? 0 : passed)),
    verifiedTasks,
    -sum(({ failed }) => failed),
  ];
}
