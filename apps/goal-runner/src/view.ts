import { dollars, goalFooter, goalHeadline, goalNotes, oneLine } from "@pi2/client";
import type { GoalReport, GoalStatus } from "@pi2/sdk";

type Counts = Pick<GoalStatus["checks"][number], "ok" | "passed" | "failed">;

const TREND_LENGTH = 10;
const MAX_WORKERS_SHOWN = 8;
const MAX_DIFF_LINES = 200;

export function liveView({ round, max_turns, checks, trend, plan, workers, cost_usd, budget }: GoalStatus): string[] {
  const heading = [
    round === 0 ? "baseline" : `round ${round}/${max_turns}`,
    trend.length > 1 && trend.some(Boolean) && `failures ${trendText(trend)}`,
    plan && `plan ${plan.done}/${plan.total}`,
    `${dollars(cost_usd)}${budget === null ? "" : ` of $${budget}`}`,
  ];
  const busy = workers.filter(({ state }) => state === "running" || state === "verified").slice(0, MAX_WORKERS_SHOWN);
  return [
    `── ${heading.filter(Boolean).join(" · ")} ──`,
    ...checks.map((check) => checkLine(check.name, check)),
    ...busy.map(
      ({ id, text, state, round }) => `» ${id}: ${oneLine(text, 50)} (${state}${round ? `, round ${round}` : ""})`,
    ),
  ];
}

export function summary(report: GoalReport): string {
  const { outcome, reason, checks, changed, branch, test_changes = "", next } = report;
  const diff = test_changes.trimEnd().split("\n");
  const hidden = diff.length - MAX_DIFF_LINES;
  const lines = [
    `\n${goalHeadline(report)}. ${reason}`,
    ...checks.flatMap(({ name, history }) => {
      const last = history.at(-1);
      const failures = history.map(({ ok, failed }) => (ok ? 0 : Math.max(1, failed)));
      const trend = failures.some(Boolean) ? `  (failures ${trendText(failures)})` : "";
      return last ? `  ${checkLine(name, last)}${trend}` : [];
    }),
    ...goalNotes(report),
    ...(outcome === "done" || outcome === "review" ? diff.slice(0, MAX_DIFF_LINES) : []),
    (outcome === "done" || outcome === "review") && hidden > 0 && `[${hidden} more lines; --report has them all]`,
    !branch && changed.length > 0 && "To take it all back: pi2 undo --goal",
    goalFooter(report),
    next,
  ];
  return lines.filter(Boolean).join("\n");
}

function checkLine(name: string, { ok, passed, failed }: Counts): string {
  const counts = [passed > 0 && `${passed} passed`, failed > 0 && `${failed} failed`].filter(Boolean).join(", ");
  return `${ok ? "✓" : "✗"} ${oneLine(name, 60)}${counts && `: ${counts}`}`;
}

function trendText(failures: number[]): string {
  return `${failures.length > TREND_LENGTH ? "… " : ""}${failures.slice(-TREND_LENGTH).join(" → ")}`;
}
