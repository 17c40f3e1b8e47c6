// Which attempt is the best. No I/O.
import type { Verification } from "../checks/result.ts";
import { NEW_MONITOR, observe } from "../monitor.ts";
import type { GoalState } from "../state.ts";
import type { AttemptSummary } from "./record.ts";

interface Ranked {
  goal: { state: GoalState };
  summary: AttemptSummary;
  checked?: Verification;
}

export const hasPassed = ({ state }: AttemptSummary) => state === "done" || state === "review";

function scoreOf({ goal: { state }, checked }: Ranked) {
  const { checks = [] } = checked ?? state.rounds.at(-1) ?? {};
  return { round: state.rounds.length, checks, verifiedTasks: state.verified.length };
}

/** The round that it would be kept at, if later ones have made it worse. Work is never dropped for the baseline. */
export function betterRoundOf(attempt: Ranked): number | undefined {
  const { monitor } = attempt.goal.state;
  const isWorse = !hasPassed(attempt.summary) && observe(monitor, scoreOf(attempt)).trend === "worse";
  return (isWorse && monitor.best?.round) || undefined;
}

function rankOf(attempt: Ranked, hasWork: boolean): number[] {
  const { state } = attempt.summary;
  const monitor = betterRoundOf(attempt) ? attempt.goal.state.monitor : observe(NEW_MONITOR, scoreOf(attempt)).monitor;
  const flags = [state === "done", state === "review", hasWork].map(Number);
  // Where all else is equal, the report is of one whose model at least answered.
  return [...flags, ...(monitor.best?.rank ?? []), Number(state !== "failed")];
}

/** Done, then in review, then with work, then by the monitor's order of rounds, and last by number. */
export function bestOf<One extends Ranked>(attempts: readonly One[], hasWork: (attempt: One) => boolean): One {
  const ranked = attempts.map((attempt) => ({ attempt, rank: rankOf(attempt, hasWork(attempt)) }));
  return ranked.reduce((best, other) => {
    const lead = other.rank.map((value, index) => value - (best.rank[index] ?? 0)).find(Boolean) ?? 0;
    return lead > 0 ? other : best;
  }).attempt;
}
