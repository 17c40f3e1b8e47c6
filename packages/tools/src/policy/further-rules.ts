// Rules that neither allow nor deny outright: those that ask, those for file tools alone, and a sub-agent's limits.
import type { PlannedCall, Policy } from "@pi2/agent-core";
import type { FurtherRules } from "../context.ts";
import { escapeText } from "../text/wildcards.ts";
import { AllowRules } from "./allow-rules.ts";
import { assess } from "./assess.ts";
import type { Assessment, PolicyContext } from "./assessment.ts";
import { DenyRules } from "./deny-rules.ts";
import type { Mode } from "./modes.ts";
import { commandRule } from "./rule.ts";

/** They only restate a stricter mode, and whoever chooses `auto` has decided against that. */
const FOR_ALL_WORK = ["bash(*)", "write_file", "edit_file"];

/** What a call's approval must cover for the ask rules, and what the rules for file tools deny of it. */
export async function byFurtherRules(call: PlannedCall, context: PolicyContext, rules: FurtherRules, mode: Mode) {
  // The paths of the call itself, and not those that its commands name.
  const ofFiles = { ...call, effects: call.effects.filter((effect) => "path" in effect) };
  const deny = new DenyRules({ ...context, deny: rules.denyFileTools });
  return {
    denied: (await assess(ofFiles, { ...context, deny }, false)).filter(({ deniedBy }) => deniedBy),
    asked: mode === "yolo" || rules.ask.length === 0 ? [] : await askedAbout(call, context, rules.ask, mode),
  };
}

/** Only an allow rule that is no wider than an ask rule settles what that asks about. */
async function askedAbout(call: PlannedCall, context: PolicyContext, rules: string[], mode: Mode) {
  const deny = new DenyRules({
    ...context,
    deny: rules.filter((rule) => mode !== "auto" || !FOR_ALL_WORK.includes(rule)),
  });
  const allow = context.allow.only(({ kind, pattern }, spelled) =>
    kind === "read" || kind === "write" ? deny.path(kind, spelled) : kind !== "confined" && deny.text(kind, pattern),
  );
  const [tool, ...parts] = await assess(call, { ...context, allow, deny }, true);
  const whole = { admitted: allow.admits("tool", call.name), rule: escapeText(call.name) };
  const exact = parts.map((part) =>
    part.action.startsWith("run ") ? { ...part, rule: commandRule(part.action.slice("run ".length)) } : part,
  );
  return [...(tool ? [{ ...tool, ...whole, action: `run with ${JSON.stringify(call.input)}` }] : []), ...exact].flatMap(
    ({ deniedBy, admitted, ...item }): Assessment[] =>
      deniedBy && !admitted ? [{ ...item, concern: `the rule ${deniedBy} asks first` }] : [],
  );
}

/** Admits only what these allow rules do, and commands that only read. It grants nothing, and asks nobody. */
export function limitTo(rules: string[], places: Pick<PolicyContext, "workspace" | "home" | "cwd">): Policy {
  const { workspace, home, cwd } = places;
  const allow = new AllowRules(rules, workspace[0] ?? cwd, home);
  const context = { ...places, secretPaths: [], allow, deny: new DenyRules({ workspace, home }), runsAnything: true };
  return {
    async check(call) {
      const [, ...parts] = await assess(call, context, true);
      const runs = call.effects.some(({ kind }) => kind === "run");
      // The paths that a command names are for the session's own policy to judge, but not where its output goes.
      const isBeyond = ({ risk, action }: Assessment) =>
        !runs || (action.startsWith("run ") ? risk !== "read" && risk !== "inspect" : risk === "write");
      const beyond = parts.find((part) => !part.admitted && isBeyond(part));
      return beyond ? { allowed: false, reason: `It would ${beyond.action}.` } : { allowed: true };
    },
  };
}
