// What a sub-agent that the user has defined may do: its tools, and limits on them such as `Bash(git *)`.
import type { PlannedCall, Policy, Tool } from "@pi2/agent-core";
import { asAllowRules, asDenyRules, shownCall } from "@pi2/extensions/internal/hooks";
import { type AgentDefinition, namesOfTool, TOOL_NAMES } from "@pi2/extensions/internal/skills";
import { createPolicy } from "@pi2/tools";
import { loadLimits } from "@pi2/tools/internal";
import { isValidRule } from "../config/claude-settings.ts";
import type { Places } from "../config/places.ts";

const hasLimit = (entry: string) => /\(\s*(?!\*?\s*\))/.test(entry);
const allowRules = (entry: string) => asAllowRules(entry).filter(isValidRule);
const denyRules = (entry: string) => (hasLimit(entry) ? asDenyRules(entry, ".").filter(isValidRule) : []);

/** Claude Code's tools for which pi2 has nothing. */
export function lacking({ tools = [] }: AgentDefinition): string[] {
  const known = Object.values(TOOL_NAMES).flat();
  return tools.flatMap((entry) => {
    const name = entry.replace(/\(.*/s, "");
    if (/^[A-Z]/.test(name) && !known.includes(name)) return `the tool ${name}`;
    return hasLimit(entry) && allowRules(entry).length === 0 ? `the tool ${entry}` : [];
  });
}

/** A limit that pi2 cannot express costs the agent that tool. */
export function hasTool({ tools, disallowedTools }: AgentDefinition, { name }: Tool): boolean {
  const isGiven = (entry: string) => isMeant(entry, name) && (!hasLimit(entry) || allowRules(entry).length > 0);
  const isTaken = (entry: string) => isMeant(entry, name) && denyRules(entry).length === 0;
  return (!tools || tools.some(isGiven)) && !disallowedTools.some(isTaken);
}

/** Checks the agent's calls, and those that they make in turn, before the session's own policy does. */
export async function limitsOf(agent: AgentDefinition, places: Places): Promise<Policy> {
  const { limitTo } = await loadLimits();
  const denying = createPolicy({ ...places, mode: "yolo", deny: agent.disallowedTools.flatMap(denyRules) });
  const entriesFor = (call: PlannedCall) =>
    (agent.tools ?? []).filter((entry) => shownCall(call).names.some((name) => isMeant(entry, name)));
  return {
    async check(call, signal) {
      const denial = await denying.check(call, signal);
      const entries = entriesFor(call);
      if (!denial.allowed || entries.length === 0 || !entries.every(hasLimit)) return denial;
      const verdict = await limitTo(entries.flatMap(allowRules), places).check(call, signal);
      if (verdict.allowed) return verdict;
      return { allowed: false, reason: `The agent ${agent.name} has only ${entries.join(", ")}. ${verdict.reason}` };
    },
  };
}

/** By pi2's name or Claude Code's. `mcp__server` and a last `*` stand for several. */
function isMeant(entry: string, name: string): boolean {
  const wanted = entry.replace(/\s*\(.*/s, "").toLowerCase();
  const prefix = /^mcp__(?!.*__)[\w-]+$/.test(wanted) ? `${wanted}__` : /^(.*)\*$/.exec(wanted)?.[1];
  if (prefix !== undefined) return name.toLowerCase().startsWith(prefix);
  // A command that runs long becomes a job, so the two go together.
  return [...namesOfTool(name), ...(name === "job" ? ["bash"] : [])].some((each) => each.toLowerCase() === wanted);
}
