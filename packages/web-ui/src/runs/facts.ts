// A run's state, round, failures and spend, as a row and a run's own page show them.
import { dollars, type RunInfo, trendText } from "@pi2/client";
import { html, nothing } from "lit";

const BARS = 12;

const STATES: Record<RunInfo["state"], { label: string; tone: "busy" | "asks" | "good" | "bad" | "over" }> = {
  running: { label: "Running", tone: "busy" },
  waiting: { label: "Waiting for you", tone: "asks" },
  review: { label: "Needs review", tone: "asks" },
  blocked: { label: "Blocked", tone: "asks" },
  done: { label: "Done", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  stuck: { label: "Stuck", tone: "bad" },
  limit: { label: "Out of rounds", tone: "bad" },
  budget: { label: "Out of budget", tone: "bad" },
  interrupted: { label: "Interrupted", tone: "bad" },
  aborted: { label: "Stopped", tone: "over" },
  discarded: { label: "Discarded", tone: "over" },
};

/** A later pi2 may have more states. */
export const stateOf = ({ state }: RunInfo) => STATES[state] ?? { label: state, tone: "over" };

export function badge(run: RunInfo): unknown {
  const { label, tone } = stateOf(run);
  return html`<span class="badge ${tone}">${label}</span>`;
}

export function figures(run: RunInfo): unknown {
  const { kind, round, max_turns, trend } = run;
  const rounds = kind !== "goal" ? "Conversation" : round ? `Round ${round} of ${max_turns}` : "Baseline";
  return html`<span class="figures"><span>${rounds}</span>${trendChart(trend)}${spend(run)}</span>`;
}

/** A bar for the baseline and for each round. */
function trendChart(trend: number[]): unknown {
  if (trend.length === 0) return html`<span></span>`;
  const shown = trend.slice(-BARS);
  const most = Math.max(1, ...shown);
  const bar = (failures: number) =>
    html`<i class=${failures > 0 ? "" : "none"} .style=${`height: ${(100 * failures) / most}%`}></i>`;
  const label = `Failures: ${trendText(trend)}`;
  return html`<span class="trend" role="img" aria-label=${label} title=${label}>
    <span class="bars">${shown.map(bar)}</span>${trend.at(-1) ? `${trend.at(-1)} failing` : "passing"}
  </span>`;
}

function spend({ cost_usd, budget }: RunInfo): unknown {
  if (cost_usd === null) return html`<span class="spend">No price</span>`;
  const share = budget === null ? undefined : budget > 0 ? Math.min(1, cost_usd / budget) : 1;
  const gauge = (part: number) =>
    html`<span class=${part >= 0.8 ? "gauge high" : "gauge"}><i .style=${`width: ${100 * part}%`}></i></span>`;
  return html`<span class="spend">
    <span>${dollars(cost_usd)}${budget === null ? "" : ` of $${budget}`}</span>${share === undefined ? nothing : gauge(share)}
  </span>`;
}
