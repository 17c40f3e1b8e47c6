import type { Hooks } from "@pi2/agent-core";
import { restoreTool } from "./best-round.ts";
import { freshStart, noteSteps, startsAfresh } from "./fresh-start.ts";
import { goalTurn } from "./goal-turn.ts";
import type { Verifier } from "./guard/verifier.ts";
import { keepMessages } from "./messages.ts";
import type { PlanData } from "./parallel-round.ts";
import { PLAN_FORMAT } from "./plan/parse.ts";
import type { GoalAgent } from "./ports.ts";
import { roundPrompt } from "./prompts.ts";
import { expectsReviewer } from "./reviewer/reviews.ts";
import type { RoundWork } from "./rounds.ts";
import type { GoalState } from "./state.ts";
import { readable, workDiff } from "./work-diff.ts";

interface LeadTurnOptions {
  /** The workspace. */
  root: string;
  verifier: Verifier;
  /** It is only to write the plan. */
  planning: boolean;
  plan?: PlanData;
  signal: AbortSignal;
  hooks?: Hooks[];
}

const FRESH_DIFF_TOKENS = 2000;

/** Ends what the rounds so far have left running, and tells what they have left in the files. */
async function takeOver(agent: GoalAgent, { root, verifier, signal }: LeadTurnOptions): Promise<{ diff?: string }> {
  await agent.stopJobs?.();
  const changed = await verifier.changedWork().catch(() => undefined);
  if (!changed?.length) return {};
  return { diff: workDiff(await readable(changed, root, agent, signal), FRESH_DIFF_TOKENS).text };
}

/** One turn of the goal's own agent. Its final message, and what it was refused and asked, are saved in `state`. */
export async function leadTurn(state: GoalState, agent: GoalAgent, options: LeadTurnOptions): Promise<RoundWork> {
  const { verifier, planning, plan, signal, hooks = [] } = options;
  const fresh = startsAfresh(state) ? await takeOver(agent, options) : undefined;
  const steps = noteSteps();
  const prompt = roundPrompt(state, {
    lockedFiles: state.spec.allowTestChanges ? undefined : verifier.lockedFiles,
    plan,
    isReviewed: agent.openReviewer && expectsReviewer(state),
    fresh,
    planFormat: planning ? PLAN_FORMAT : undefined,
  });
  const { best } = state.snapshots;
  const tools = best && state.advice.includes("regressed") ? [restoreTool(agent.snapshots, best)] : [];
  const turn = await goalTurn(agent, prompt, {
    record: state,
    guard: verifier.in(),
    signal,
    hooks: [freshStart(state, fresh !== undefined), keepMessages(state), steps.hooks, ...hooks],
    tools,
  });
  const { outcome, reason = "", text, blocked, calls } = turn;
  state.summary = text.trim() || state.summary;
  const account = steps.account(text);
  if (blocked)
    return {
      stop: { outcome: "blocked", reason: "The model cannot go on without you." },
      finished: false,
      account,
      restored: [],
    };
  // A turn that the repeat guard or the call limit has ended is only a round like any other.
  const stop = outcome === "failed" || outcome === "budget" || outcome === "aborted" ? { outcome, reason } : undefined;
  return { stop, finished: outcome === "done" && !planning, onlyAnswered: calls === 0, account, restored: [] };
}
