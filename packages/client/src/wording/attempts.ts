import { dollars, oneLine } from "@pi2/ai/text";
import type { AttemptSummary } from "@pi2/sdk";
import { counted } from "./figures.ts";

const STATES: Record<AttemptSummary["state"], string> = {
  running: "running",
  done: "done",
  review: "needs review",
  blocked: "blocked",
  failed: "failed",
  stuck: "stuck",
  limit: "stopped by a limit",
  budget: "out of budget",
  aborted: "stopped",
};

/** An attempt is stored as running when its process is killed. */
const stateOf = ({ state }: Pick<AttemptSummary, "state">, isLive: boolean) =>
  state === "running" && !isLive ? "interrupted" : (STATES[state] ?? state);

/** Such as `Attempt 2 (opus): stuck after 4 rounds, 3 failing, ~$0.12. No progress, even with a new plan.` */
export function attemptLine(attempt: AttemptSummary, isLive = false): string {
  const { number, model, state, reason, rounds, failures, kept, cost_usd } = attempt;
  const isRunning = state === "running" && isLive;
  const facts = [
    isRunning ? `round ${rounds + 1}` : `${stateOf(attempt, isLive)} after ${counted(rounds, "round")}`,
    failures > 0 && `${failures} failing`,
    cost_usd !== null && dollars(cost_usd),
    kept && "kept",
  ];
  const why = reason && !kept && state !== "done" ? `. ${oneLine(reason.split("\n", 1).join(), 300)}` : "";
  return `Attempt ${number}${model ? ` (${oneLine(model, 60)})` : ""}: ${facts.filter(Boolean).join(", ")}${why}`;
}

/** Such as `4 attempts: 1 done, 2 stopped, 1 stuck`. */
export function attemptsTally(attempts: readonly Pick<AttemptSummary, "state">[], isLive: boolean): string {
  const states = attempts.map((attempt) => stateOf(attempt, isLive));
  const parts = Object.values({ ...STATES, interrupted: "interrupted" }).flatMap((state) => {
    const count = states.filter((one) => one === state).length;
    return count > 0 ? `${count} ${state}` : [];
  });
  return `${attempts.length} attempts: ${parts.join(", ")}`;
}

/** For each holdout that a model's work was put to. */
export function triesLines(checks: readonly { name: string; tries?: number }[]): string[] {
  return checks.flatMap(({ name, tries }) => (tries ? `The check "${name}" was tried ${counted(tries, "time")}.` : []));
}
