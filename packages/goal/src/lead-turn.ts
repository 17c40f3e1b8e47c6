import { restoreTool } from "./best-round.ts";
import type { Work } from "./course.ts";
import type { Verifier } from "./guard/verifier.ts";
import type { Outline } from "./parallel-round.ts";
import { PLAN_FORMAT } from "./plan/format.ts";
import { roundPrompt } from "./prompts.ts";
import type { Lead } from "./site.ts";
import type { GoalState } from "./state.ts";

const MAX_REMEDIES = 5;

/** One turn of the leading agent. What the policy refused is noted in `state`. */
export async function leadTurn(
  state: GoalState,
  lead: Lead,
  { verifier, planning, plan, signal }: { verifier: Verifier; planning: boolean; plan?: Outline; signal: AbortSignal },
): Promise<Work> {
  const prompt = roundPrompt(state, {
    protectedFiles: verifier.protectedFiles,
    plan,
    planFormat: planning ? PLAN_FORMAT : undefined,
  });
  const { best } = state.snapshots;
  const tools = best && state.advice.includes("regressed") ? [restoreTool(lead.snapshots, best)] : [];
  const { outcome, reason = "", denied } = await lead.turn(prompt, { signal, hooks: [verifier.hooks], tools });
  const remedies = denied.flatMap(({ remedy }) => remedy ?? []);
  state.refused = [...new Set([...state.refused, ...remedies])].slice(-MAX_REMEDIES);
  // A turn that the repeat guard or the call limit has ended is only a round like any other.
  const stop = outcome === "failed" || outcome === "budget" || outcome === "aborted" ? { outcome, reason } : undefined;
  return { stop, worked: outcome === "done" && !planning, restored: [] };
}
