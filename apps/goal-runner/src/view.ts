import type { GoalReport, GoalStatus } from "@pi2/sdk";
import { dollars, footer, oneLine } from "@pi2/sdk/internal";
import { GOAL_HEADLINES } from "@pi2/sdk/internal/wording";

type Counts = Pick<GoalStatus["checks"][number], "ok" | "passed" | "failed">;

const TREND_LENGTH = 10;
const MAX_WORKERS_SHOWN = 8;
const MAX_FILES_SHOWN = 20;

export function liveView({ round, max_turns, checks, trend, plan, workers, cost_usd, budget }: GoalStatus): string[] {
  const heading = [
    round === 0 ? "baseline" : `round ${round}/${max_turns}`,
    trend.length > 1 && `failures ${trendText(trend)}`,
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
  const { outcome, reason, rounds, checks, restored, changed, branch, kept, test_changes, next } = report;
  const more = changed.length - MAX_FILES_SHOWN;
  const files = changed.slice(0, MAX_FILES_SHOWN).map(({ path }) => oneLine(path));
  const lines = [
    `\n${GOAL_HEADLINES[outcome]} after ${rounds} ${rounds === 1 ? "round" : "rounds"}. ${reason}`,
    ...checks.flatMap(({ name, history }) => {
      const last = history.at(-1);
      const failures = history.map(({ ok, failed }) => (ok ? 0 : Math.max(1, failed)));
      return last ? `  ${checkLine(name, last)}  (failures ${trendText(failures)})` : [];
    }),
    ...report.objections.map((objection) => `  ${objection}`),
    ...restored.map(
      ({ path, round, saved_as }) =>
        `Put back in round ${round}: ${path}${saved_as ? ` (the other version is in ${saved_as})` : ""}`,
    ),
    report.set_aside.length > 0 && `New files that alter how tests run: ${report.set_aside.join(", ")}`,
    test_changes && `Tests were changed:\n${test_changes.trimEnd()}`,
    files.length > 0 && `Changed: ${files.join(", ")}${more > 0 ? ` and ${more} more` : ""}`,
    branch
      ? `What was committed is on the branch ${branch}.`
      : files.length > 0 && "To take it all back: pi2 undo --goal",
    branch &&
      report.ignored.length > 0 &&
      `Git ignores these, so the branch lacks them: ${report.ignored.slice(0, MAX_FILES_SHOWN).join(", ")}`,
    kept.length > 0 && `Work that was not merged is on: ${kept.join(", ")}`,
    footer(report),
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
