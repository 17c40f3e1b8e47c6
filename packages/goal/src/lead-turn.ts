import type { Hooks } from "@pi2/agent-core";
import { textOf } from "@pi2/ai";
import { restoreTool } from "./best-round.ts";
import { goalTurn } from "./goal-turn.ts";
import type { Verifier } from "./guard/verifier.ts";
import type { PlanData } from "./parallel-round.ts";
import { PLAN_FORMAT } from "./plan/parse.ts";
import type { GoalAgent } from "./ports.ts";
import { roundPrompt } from "./prompts.ts";
import type { RoundWork } from "./rounds.ts";
import type { GoalState } from "./state.ts";

interface LeadTurnOptions {
  verifier: Verifier;
  /** It is only to write the plan. */
  planning: boolean;
  plan?: PlanData;
  signal: AbortSignal;
  hooks?: Hooks[];
}

const MAX_MESSAGES = 20;
const MAX_MESSAGE_CHARS = 2000;

/** What the user sends is part of what was asked, so it must outlast a compaction and a resume. */
function keepMessages(state: GoalState): Hooks {
  return {
    name: "messages to the goal",
    beforeRequest(_, { conversation: { messages } }) {
      const sinceReply = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
      const sent = sinceReply.flatMap((message) =>
        message.role === "user" && message.steering ? textOf(message).slice(0, MAX_MESSAGE_CHARS).toWellFormed() : [],
      );
      if (sent.length > 0) state.messages = [...new Set([...(state.messages ?? []), ...sent])].slice(-MAX_MESSAGES);
      return undefined;
    },
  };
}

/** One turn of the goal's own agent. Its final message, and what it was refused and asked, are saved in `state`. */
export async function leadTurn(state: GoalState, agent: GoalAgent, options: LeadTurnOptions): Promise<RoundWork> {
  const { verifier, planning, plan, signal, hooks = [] } = options;
  const prompt = roundPrompt(state, {
    lockedFiles: state.spec.allowTestChanges ? undefined : verifier.lockedFiles,
    plan,
    planFormat: planning ? PLAN_FORMAT : undefined,
  });
  const { best } = state.snapshots;
  const tools = best && state.advice.includes("regressed") ? [restoreTool(agent.snapshots, best)] : [];
  const turn = await goalTurn(agent, prompt, {
    record: state,
    guard: verifier.in(),
    signal,
    hooks: [keepMessages(state), ...hooks],
    tools,
  });
  const { outcome, reason = "", text, blocked, calls } = turn;
  state.summary = text.trim() || state.summary;
  if (blocked)
    return {
      stop: { outcome: "blocked", reason: "The model cannot go on without you." },
      finished: false,
      restored: [],
    };
  // A turn that the repeat guard or the call limit has ended is only a round like any other.
  const stop = outcome === "failed" || outcome === "budget" || outcome === "aborted" ? { outcome, reason } : undefined;
  return { stop, finished: outcome === "done" && !planning, onlyAnswered: calls === 0, restored: [] };
}
