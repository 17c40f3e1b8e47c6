import { resolve } from "node:path";
import type { Effect, Tool } from "@pi2/agent-core";
import type { TObject } from "@sinclair/typebox";
import type { PluginTool } from "./api.ts";
import type { Runner } from "./runner.ts";
import { EFFECTS, isRecord, OUTPUT, requireShape, VIEW } from "./shapes.ts";
import { outsidePlugins } from "./stray-errors.ts";

/** A plugin's tool as the core's, for an agent that works in `cwd`. */
export function asTool<Session>(tool: PluginTool<TObject, Session>, runner: Runner<Session>, cwd: string): Tool {
  const { name, description, parameters } = tool;
  const orElse = <Result>(fallback: Result, part: string, work: () => Result) => {
    try {
      return runner.run(work);
    } catch (error) {
      runner.complain(`in the ${part} of ${name}`, error);
      return fallback;
    }
  };

  return {
    name,
    description,
    parameters,
    runsAlone: (input) => orElse(true, "runsAlone", () => Boolean(tool.runsAlone?.(structuredClone(input)))),
    effects: (input) =>
      runner.named(`in the effects of ${name}`, async () => {
        const effects = tool.effects ? await tool.effects(structuredClone(input)) : [{ kind: "unknown" } as const];
        requireShape("Its answer", { effects }, EFFECTS);
        return effects.map((effect) => anchored(effect, cwd));
      }),
    view:
      tool.view &&
      ((input, result) =>
        orElse({}, "view", () => {
          const view = tool.view?.(structuredClone(input), result) ?? {};
          requireShape("Its answer", view, VIEW);
          return view;
        })),
    execute: (input, context) =>
      runner.named(`in ${name}`, async () => {
        const output = await tool.execute(structuredClone(input), {
          ...context,
          ...runner.context(cwd, context.signal),
          callTool: (...call) => outsidePlugins(() => context.callTool(...call)),
        });
        // The core sends any other value as JSON.
        if (isRecord(output) && "content" in output) requireShape("Its result", output, OUTPUT);
        return output;
      }),
  };
}

/** The policy judges absolute paths, and models give relative ones. */
function anchored(effect: Effect, cwd: string): Effect {
  if (effect.kind === "run") return { ...effect, cwd: resolve(cwd, effect.cwd ?? "") };
  return "path" in effect ? { ...effect, path: resolve(cwd, effect.path) } : effect;
}
