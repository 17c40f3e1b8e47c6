import type { Outcome, TurnComplete } from "@pi2/agent-core";
import { opensTurn } from "@pi2/agent-core/internal";
import { callsOf, type Message, textOf } from "@pi2/ai";
import type { GoalReport } from "@pi2/goal";
import type { SessionJournal } from "@pi2/session";
import type { Ending } from "@pi2/session/internal";
import type { ChecklistStep, SessionEvent } from "./events.ts";

const SHOWN = ["message", "goal_message", "ending"];

type Totals = Pick<TurnComplete, "usage" | "cost_usd">;

interface Part {
  last?: number;
  messages?: number;
  until?: string | null;
}

/**
 * The last turns of the log as the events that a front end heard, and how many turns began before. The log does not
 * have the totals as they were then, so each `turn_complete` has the present ones.
 */
export async function replay(journal: SessionJournal, totals: Totals, part: Part) {
  const { last = Number.POSITIVE_INFINITY, messages = Number.POSITIVE_INFINITY, until } = part;
  const tree = await journal.tree();
  const end = until === null ? undefined : (until && tree.find(until)) || tree.tip;
  const shown = tree.pathTo(end).filter(({ type }) => SHOWN.includes(type));
  const openings = shown.flatMap((node, index) => (tree.opener(node) ? index : []));
  const firstTurn = openings.length > last ? (openings[openings.length - last] ?? shown.length) : 0;
  const start = Math.max(firstTurn, shown.length - messages);
  const omitted = openings.filter((index) => index < start).length;
  const events: SessionEvent[] = [];
  let [turn, text] = [omitted, ""];
  for (const node of shown.slice(start)) {
    const line = tree.line(node);
    if (line?.type === "ending") events.push(...endingEvents(line, { ...totals, turn, text }));
    if (line?.type !== "message" && line?.type !== "goal_message") continue;
    // A note for the model on how a goal went, which no front end heard.
    if (line.message.role === "user" && line.message.injected && line.message.generated) continue;
    if (opensTurn(line.message)) {
      events.push({ type: "turn_start" });
      if (line.type === "message") turn++;
      text = "";
    }
    if (line.message.role === "assistant") text = textOf(line.message);
    events.push(...eventsOf(line.message));
  }
  return { events, omitted };
}

function endingEvents(ending: Ending, rest: Totals & Pick<TurnComplete, "turn" | "text">): SessionEvent[] {
  if (ending.of === "goal") {
    const report = ending.report as GoalReport;
    const { outcome, rounds: turn, usage, cost_usd } = report;
    return [{ type: "goal_end", outcome, turn, usage, cost_usd, report }];
  }
  if (ending.of !== "turn") return [];
  const { reason, denied } = ending;
  const outcome = ending.outcome as Outcome;
  const complete = { type: "turn_complete", outcome, reason, denied, ...rest } as const;
  return outcome === "failed" ? [{ type: "error", message: reason ?? "", recoverable: true }, complete] : [complete];
}

function eventsOf(message: Message): SessionEvent[] {
  const text = textOf(message);
  if (message.role === "user")
    return [
      { type: "message", role: "user", text, tool_uses: [], injected: message.injected, generated: message.generated },
    ];
  if (message.role === "tool") {
    const { callId: id, name, isError, details } = message;
    // The log has no times.
    const end = { type: "tool_end", id, name, is_error: isError, ms: 0, content: text, details } as const;
    const steps = details?.checklist as ChecklistStep[] | undefined;
    return steps ? [{ type: "checklist", steps }, end] : [end];
  }
  const tool_uses = callsOf(message).map(({ id, name, input }) => ({ id, name, input }));
  return [
    ...message.content.flatMap((part): SessionEvent[] =>
      part.type === "thinking" && part.text ? [{ type: "delta", kind: "thinking", text: part.text }] : [],
    ),
    { type: "message", role: "assistant", text, tool_uses },
    ...tool_uses.map((use): SessionEvent => ({ type: "tool_start", ...use })),
  ];
}
