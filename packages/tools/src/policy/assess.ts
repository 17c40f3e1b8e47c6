import type { Effect, PlannedCall } from "@pi2/agent-core";
import { escapeText } from "../text/wildcards.ts";
import { OUTSIDE, pathAssessor } from "./assess-path.ts";
import type { Assessment, PolicyContext } from "./assessment.ts";
import { withHooksConfined, wouldBeConfined } from "./placement.ts";
import { assessUnsavedWrite } from "./unsaved.ts";

/** Each thing that the call would do. With `parse` off, a command is taken as one opaque thing. */
export async function assess(call: PlannedCall, context: PolicyContext, parse: boolean): Promise<Assessment[]> {
  const named = context.allow.admits("tool", call.name);
  const all: Assessment[] = [{ risk: "read", action: "run", deniedBy: context.deny.text("tool", call.name) }];
  for (const effect of call.effects) {
    // Allowing a tool by name covers its unknown effects, but not the guarded paths and commands that it declares.
    const opaque = effect.kind === "unknown";
    for (const item of await assessEffect(effect, call, context, parse)) {
      all.push({ ...item, admitted: item.admitted || (named && (opaque || !item.concern)) });
    }
  }
  return all;
}

async function assessEffect(
  effect: Effect,
  call: PlannedCall,
  context: PolicyContext,
  parse: boolean,
): Promise<Assessment[]> {
  switch (effect.kind) {
    case "read":
      return [pathAssessor(context)("read", effect.path)];
    case "write":
      return [assessWrite(effect.path, context), ...assessUnsavedWrite(effect.path, false, context)];
    case "run": {
      const { command, cwd = context.cwd, unconfined } = effect;
      if (effect.typed && (parse || context.sandbox))
        return (await import("./assess-typed.ts")).assessTyped(effect, effect.typed, context);
      const { assessCommand } = parse ? await import("./assess-command.ts") : {};
      const found = assessCommand?.(command, cwd, context, { takesInput: effect.takesInput }) ?? [];
      const parts = withHooksConfined(found, context.sandbox);
      if (!unconfined || !wouldBeConfined(parts, context.sandbox)) return parts;
      return [{ risk: "escape", action: `run ${command}`, concern: "outside the sandbox", leaves: true }, ...parts];
    }
    case "network": {
      const { host } = effect;
      const { isLoopbackHost, mustBeNamed } = await import("@pi2/ai/internal/addresses");
      const deniedBy = context.deny.text("network", host);
      const isSpecial = mustBeNamed(host);
      // A tool that is allowed by name may reach this machine's servers, but not a cloud's metadata service.
      const byTool = context.allow.admits("tool", call.name) && (!isSpecial || isLoopbackHost(host));
      const admitted = byTool || context.allow.admitsHost(host, isSpecial);
      const rule = `network(${host})`;
      return [{ risk: "guarded", action: `connect to ${host}`, concern: "network access", deniedBy, admitted, rule }];
    }
    case "unknown": {
      const action = `run with ${describeInput(call)}`;
      return [{ risk: "guarded", action, concern: "effects unknown", rule: escapeText(call.name) }];
    }
  }
}

function assessWrite(path: string, context: PolicyContext): Assessment {
  const found = pathAssessor(context)("write", path);
  const isScratch = found.concern === OUTSIDE && context.isScratch?.(found.judged?.[1] ?? path);
  return isScratch ? { ...found, risk: "write", concern: undefined } : { ...found, leaves: found.concern === OUTSIDE };
}

function describeInput({ input }: PlannedCall): string {
  const fields = Object.entries(input);
  const [name, value] = fields[0] ?? [];
  // A lone string is shown as it is, so that a script reads as a script.
  return fields.length === 1 && typeof value === "string" ? `${name}: ${value}` : JSON.stringify(input);
}
