import type { PlannedCall, Policy, Prompter, Verdict } from "@pi2/agent-core";
import { abbreviate } from "../text/clip.ts";
import { showControls } from "../text/control-pictures.ts";
import { type Assessment, assess, type Places } from "./assess.ts";
import { MODES, type Mode, RULINGS } from "./modes.ts";

export interface PolicyOptions extends Places {
  /** Asked at every call, so that the mode can change in mid-session. */
  mode: () => Mode;
  prompter?: Prompter;
}

const ALLOWED: Verdict = { allowed: true };
/** A refusal only has to identify the call. A question shows all of it. */
const REFUSAL_CHARS = 200;

export function createPolicy(options: PolicyOptions): Policy {
  const approved = new Set<string>();

  return {
    async check(call, signal) {
      const mode = options.mode();
      const all = call.effects.map((effect) => assess(effect, call, options));
      const ruled = (ruling: string) => all.filter(({ risk }) => RULINGS[mode][risk] === ruling);

      const forbidden = ruled("no");
      if (forbidden.length > 0) return refuse(call, forbidden, `Mode ${mode} does not allow that.`);

      const open = ruled("ask").filter((item) => !approved.has(approvalKey(call, item)));
      if (open.length === 0) return ALLOWED;
      if (!options.prompter) return refuse(call, open, `Mode ${mode} needs approval, and there is nobody to ask.`);

      const prompt = describe(call, open, Number.POSITIVE_INFINITY);
      const answer = await options.prompter.permission({ prompt, tool: call.name, input: call.input }, signal);
      if (answer.decision === "always") for (const item of open) approved.add(approvalKey(call, item));
      if (answer.decision === "always" || answer.decision === "yes") return ALLOWED;
      const reason = answer.decision === "no-reason" ? `: ${answer.reason}` : ".";
      return { allowed: false, reason: `The user refused this ${call.name} call${reason}` };
    },
  };
}

/** Approval of a path or a host holds for any tool. Unknown effects depend on the tool, so theirs does not. */
function approvalKey(call: PlannedCall, { action }: Assessment): string {
  return call.effects.some(({ kind }) => kind === "unknown") ? JSON.stringify([call.name, call.input]) : action;
}

function refuse(call: PlannedCall, items: Assessment[], why: string): Verdict {
  const least = MODES.find((mode) => items.every(({ risk }) => RULINGS[mode][risk] === "yes"));
  return { allowed: false, reason: `${describe(call, items, REFUSAL_CHARS)}. ${why}`, remedy: `--mode ${least}` };
}

function describe(call: PlannedCall, items: Assessment[], chars: number): string {
  const actions = items.map(({ action, concern }) => abbreviate(action, chars) + (concern ? ` (${concern})` : ""));
  // Shown and not stripped: a carriage return could hide half of a command from the person approving it.
  return showControls(`${call.name} wants to ${actions.join(", and ")}`);
}
