import { checkCounts, dollars, goalFooter, goalHeadline, goalNotes, oneLine, trendText } from "@pi2/client";
import type { GoalEnd, GoalStatus } from "@pi2/sdk";
import { diffView } from "./diff.ts";
import { fill, h } from "./dom.ts";

type Check = Pick<GoalStatus["checks"][number], "name" | "ok" | "passed" | "failed">;

/** How a running goal stands. */
export class GoalProgress {
  readonly element = h("section", { className: "card goal", ariaLabel: "Goal progress" });
  readonly #goal: string;
  #latest = "Starting.";

  constructor(goal: string) {
    this.#goal = oneLine(goal, 200);
    fill(this.element, [h("h2", "", this.#goal)]);
  }

  show({ text, round, max_turns, checks, trend, plan, workers, cost_usd, budget }: GoalStatus): void {
    this.#latest = text || this.#latest;
    const facts = [
      round === 0 ? "Baseline" : `Round ${round} of ${max_turns}`,
      trend.length > 1 && `failures ${trendText(trend)}`,
      plan && `plan ${plan.done}/${plan.total}`,
      cost_usd !== null && `${dollars(cost_usd)}${budget === null ? "" : ` of $${budget}`}`,
    ];
    const working = workers.filter(({ state }) => state === "running" || state === "verified");
    fill(this.element, [
      h("h2", "", this.#goal),
      h("p", "hint", facts.filter(Boolean).join(" · ")),
      ...checks.map(checkRow),
      ...working.map(({ id, text, state }) => h("p", "hint", `${id}: ${oneLine(text, 80)} (${state})`)),
      this.#latest !== `${facts[0]}.` && h("p", "hint", oneLine(this.#latest, 200)),
    ]);
  }
}

export function goalReport({ report }: GoalEnd): HTMLElement {
  const { outcome, reason, checks, test_changes, next } = report;
  return h(
    "section",
    { className: `card report ${outcome}`, ariaLabel: "Goal report" },
    h("h2", "", goalHeadline(report)),
    h("p", "literal", reason),
    ...checks.flatMap(({ name, history }) => history.slice(-1).map((last) => checkRow({ name, ...last }))),
    ...goalNotes(report).map((note) => h("p", "hint literal", note)),
    test_changes && diffView(test_changes),
    h("p", "hint", goalFooter(report)),
    next && h("p", "hint literal", next),
  );
}

function checkRow({ name, ok, passed, failed }: Check): HTMLElement {
  return h(
    "div",
    ok ? "check ok" : "check",
    h("span", "mark", ok ? "✓" : "✗"),
    h("code", "", oneLine(name, 80)),
    passed + failed > 0 && h("progress", { max: passed + failed, value: passed, ariaLabel: "Tests that pass" }),
    h("span", "hint", checkCounts({ ok, passed, failed })),
  );
}
