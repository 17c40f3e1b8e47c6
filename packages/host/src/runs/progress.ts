import type { SessionEvent } from "@pi2/sdk";
import { oneLine } from "@pi2/sdk/internal";
import type { RunInfo } from "./record.ts";

const TITLE_CHARS = 200;

/** What was typed, without the files that were attached to it. */
const titleOf = (text: string) => oneLine(text.split("\n<attached path=", 1)[0] ?? "", TITLE_CHARS);

export function newRun(given: Pick<RunInfo, "id" | "kind" | "title" | "project"> & Partial<RunInfo>): RunInfo {
  const now = new Date().toISOString();
  const { id, kind, title, project, ...rest } = given;
  return {
    id,
    kind,
    state: "running",
    title: titleOf(title),
    project,
    session: "",
    branch: null,
    round: null,
    max_turns: null,
    trend: [],
    cost_usd: 0,
    budget: null,
    reason: null,
    started_at: now,
    updated_at: now,
    ...rest,
  };
}

const attemptsOf = ({ attempts }: Pick<RunInfo, "attempts">) =>
  attempts && { attempts: attempts.map(({ state }) => ({ state })) };

/** What an event tells of a run. The outcome counts only once the session is idle, since more may be queued. */
export function changeFrom(
  event: SessionEvent,
  { kind, title }: RunInfo,
  mask: (text: string) => string,
): Partial<RunInfo> | undefined {
  if (event.agent_id) return undefined;
  if (event.type === "goal_status") {
    const { round, max_turns, trend, cost_usd, budget } = event;
    return { round, max_turns, trend, ...attemptsOf(event), cost_usd, budget };
  }
  if (event.type === "goal_end") {
    const { outcome, reason, rounds, cost_usd, branch = null } = event.report;
    return { state: outcome, reason, round: rounds, ...attemptsOf(event.report), cost_usd, branch };
  }
  if (kind === "goal") return undefined;
  if (event.type === "turn_start") return { state: "running", reason: null };
  if (event.type === "turn_complete") return { state: event.outcome, reason: event.reason ?? null };
  if (event.type === "message" && event.role === "user" && !title && !event.injected)
    return { title: titleOf(mask(event.text)) };
  return undefined;
}
