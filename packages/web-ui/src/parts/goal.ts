import {
  attemptLine,
  checkCounts,
  dollars,
  goalFooter,
  goalHeadline,
  goalNotes,
  oneLine,
  trendText,
} from "@pi2/client";
import type { GoalReport, GoalStatus } from "@pi2/sdk";
import { html, nothing, type PropertyDeclarations } from "lit";
import { scrollable } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import "./diff.ts";

type Check = Pick<GoalStatus["checks"][number], "name" | "ok" | "passed" | "failed">;

/** `<pi2-goal>`: how a goal stands, or with a `report`, how it ended. */
export class GoalElement extends Part {
  static override properties: PropertyDeclarations = {
    goal: {},
    status: { attribute: false },
    report: { attribute: false },
  };
  /** What was asked. */
  declare goal?: string;
  /** The latest `goal_status` event. */
  declare status?: GoalStatus;
  declare report?: GoalReport;

  protected override render(): unknown {
    if (this.report) return reportCard(this.report);
    return html`<section class="card goal" aria-label="Goal progress" ${scrollable()}>
      <h2>${oneLine(this.goal ?? "Goal", 200)}</h2>
      ${this.status ? progress(this.status) : html`<p class="hint">Starting.</p>`}
    </section>`;
  }
}

function progress(status: GoalStatus): unknown {
  const { text, round, max_turns, checks, trend, plan, workers, attempts = [], cost_usd, budget } = status;
  const facts = [
    round === 0 ? "Baseline" : `Round ${round} of ${max_turns}`,
    trend.length > 1 && `failures ${trendText(trend)}`,
    plan && `plan ${plan.done}/${plan.total}`,
    cost_usd !== null && `${dollars(cost_usd)}${budget === null ? "" : ` of $${budget}`}`,
  ];
  const working = workers.filter(({ state }) => state === "running" || state === "verified");
  return html`<p class="hint">${facts.filter(Boolean).join(" · ")}</p>
    ${checks.map(checkRow)}
    ${attempts.map((attempt) => html`<p class="hint">${attemptLine(attempt, true)}</p>`)}
    ${working.map(({ id, text, state }) => html`<p class="hint">${id}: ${oneLine(text, 80)} (${state})</p>`)}
    ${text && text !== `${facts[0]}.` ? html`<p class="hint">${oneLine(text, 200)}</p>` : nothing}`;
}

function reportCard(report: GoalReport): unknown {
  const { outcome, reason, checks, test_changes, next } = report;
  return html`<section class="card report ${outcome}" aria-label="Goal report">
    <h2>${goalHeadline(report)}</h2>
    <p class="literal">${reason}</p>
    ${checks.flatMap(({ name, history }) => history.slice(-1).map((last) => checkRow({ name, ...last })))}
    ${goalNotes(report).map((note) => html`<p class="hint literal">${note}</p>`)}
    ${test_changes ? html`<pi2-diff .patch=${test_changes}></pi2-diff>` : nothing}
    <p class="hint">${goalFooter(report)}</p>
    ${next ? html`<p class="hint literal">${next}</p>` : nothing}
  </section>`;
}

export function checkRow({ name, ok, passed, failed }: Check): unknown {
  const bar = html`<progress max=${passed + failed} value=${passed} aria-label="Tests that pass"></progress>`;
  return html`<div class=${ok ? "check ok" : "check"}>
    <span class="mark" role="img" aria-label=${ok ? "Passes" : "Fails"}>${ok ? "✓" : "✗"}</span>
    <code title=${name}>${oneLine(name, 80)}</code>
    ${passed + failed > 0 ? bar : nothing}
    <span class="hint">${checkCounts({ ok, passed, failed })}</span>
  </div>`;
}

define("pi2-goal", GoalElement);
