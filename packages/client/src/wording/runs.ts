import { dollars, oneLine, table } from "@pi2/ai/text";
import type { RunInfo } from "@pi2/host/runs";
import { attemptsTally } from "./attempts.ts";
import { age } from "./sessions.ts";

const TREND_LENGTH = 5;

const roundOf = ({ round, max_turns }: RunInfo) => (round === null ? "-" : `${round}/${max_turns}`);
const spendOf = ({ cost_usd, budget }: RunInfo) => `${dollars(cost_usd)}${budget === null ? "" : ` of $${budget}`}`;
const trendOf = ({ trend }: RunInfo) =>
  `${trend.length > TREND_LENGTH ? "…" : ""}${trend.slice(-TREND_LENGTH).join("→")}`;

/** Such as `4 attempts: 1 done, 3 stopped`. Nothing for a run without attempts. */
export const runAttempts = ({ attempts, state }: RunInfo) =>
  attempts && attemptsTally(attempts, state === "running" || state === "waiting");

/** A table, and under it how attempts stand and what each waiting run asks. With `projects`, a column says whose run it is. */
export function runsText(runs: RunInfo[], { projects = false } = {}): string {
  if (runs.length === 0)
    return `${projects ? "There are no runs" : "This project has no runs"}. Start one with --goal or --detach.`;
  const rows = runs.map((run) => [
    run.id,
    run.state,
    roundOf(run),
    trendOf(run) || "-",
    spendOf(run),
    age(run.started_at),
    oneLine(run.branch ?? "-", 40),
    ...(projects ? [oneLine(run.project, 200)] : []),
    oneLine(run.title, 60),
  ]);
  const heading = [
    "RUN",
    "STATE",
    "ROUND",
    "FAILURES",
    "SPEND",
    "AGE",
    "BRANCH",
    ...(projects ? ["PROJECT"] : []),
    "TITLE",
  ];
  const asking = runs.flatMap(({ id, state, reason }) =>
    state === "waiting" ? `\n${id} asks: ${oneLine(reason ?? "", 200)}` : [],
  );
  const notes = [...runs.flatMap((run) => (run.attempts ? `\n${run.id} has ${runAttempts(run)}` : [])), ...asking];
  return [table([heading, ...rows]), ...(notes.length > 0 ? [notes.join("")] : [])].join("\n");
}

/** For a picker. Each value is the run's id. */
export function runChoices(runs: RunInfo[]) {
  return runs.map((run) => ({
    label: `${run.id}  ${run.state.padEnd(11)}  ${oneLine(run.title, 40)}`,
    detail: [
      run.round !== null && roundOf(run),
      trendOf(run),
      runAttempts(run),
      spendOf(run),
      age(run.started_at),
      oneLine(run.branch ?? ""),
    ]
      .filter(Boolean)
      .join(" · "),
    value: run.id,
  }));
}
