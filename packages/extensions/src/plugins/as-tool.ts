import { resolve } from "node:path";
import type { Effect, Tool } from "@pi2/agent-core";
import { isJsonObject, textOf } from "@pi2/ai";
import type { TObject } from "@sinclair/typebox";
import { clip, roomFor } from "../limits.ts";
import type { PluginTool } from "./api.ts";
import type { Runner } from "./runner.ts";
import { EFFECTS, OUTPUT, requireShape, VIEW } from "./shapes.ts";
import { outsidePlugins } from "./stray-errors.ts";

/** A plugin's tool as the core's, for an agent that works in `cwd`. It gets copies, so it cannot change the log. */
export function asTool<Session>(tool: PluginTool<TObject, Session>, runner: Runner<Session>, cwd: string): Tool {
  const { name, description, parameters, loggedDetails } = tool;
  /** A view is also asked of input that the model got wrong, and may fail on that without blame. */
  const valid = new WeakSet<object>();
  const complain = (part: string, error: unknown) => void runner.complain(`in the ${part} of ${name}`, error);

  const wrapped: Tool = {
    name,
    description,
    parameters,
    loggedDetails,

    effects: (input) =>
      runner.named(`in the effects of ${name}`, async () => {
        valid.add(input);
        const effects = tool.effects ? await tool.effects(structuredClone(input)) : [{ kind: "unknown" } as const];
        requireShape("Its answer", { effects }, EFFECTS);
        return effects.map((effect) => anchored(effect, cwd));
      }),

    runsAlone(input) {
      try {
        return runner.run(() => Boolean(tool.runsAlone?.(structuredClone(input))));
      } catch (error) {
        complain("runsAlone", error);
        return true;
      }
    },

    async preview(input) {
      const diff = await runner
        .run(async () => tool.preview?.(structuredClone(input)))
        .catch((error) => complain("preview", error));
      return typeof diff === "string" ? diff : undefined;
    },

    execute: (input, context) =>
      runner.named(`in ${name}`, async () => {
        const output = await tool.execute(structuredClone(input), {
          ...context,
          ...runner.context(cwd, context.signal),
          progress: (text) => outsidePlugins(() => context.progress(String(text))),
          callTool: (...call) => outsidePlugins(() => context.callTool(...call)),
        });
        const room = roomFor(context.model);
        // Masked first, since half of a key would no longer be recognised.
        const bounded = (text: string) =>
          text.length > room ? clip(runner.mask(text), room, "Ask the tool for less.") : text;
        if (typeof output === "string") return bounded(output);
        if (!isJsonObject(output) || !("content" in output)) return bounded(JSON.stringify(output) ?? "");
        requireShape("Its result", output, OUTPUT);
        const { content } = output;
        if (typeof content === "string") return { ...output, content: bounded(content) };
        const text = textOf({ content });
        if (text.length <= room) return output;
        return {
          ...output,
          content: [{ type: "text", text: bounded(text) }, ...content.filter(({ type }) => type !== "text")],
        };
      }),
  };

  const view: Tool["view"] = (input, result) => {
    try {
      const answer = runner.run(() => tool.view?.(structuredClone(input), result)) ?? {};
      requireShape("Its answer", answer, VIEW);
      return answer;
    } catch (error) {
      if (valid.has(input)) complain("view", error);
      return {};
    }
  };
  return tool.view ? { ...wrapped, view } : wrapped;
}

/** The policy judges absolute paths, and models give relative ones. */
function anchored(effect: Effect, cwd: string): Effect {
  if (effect.kind === "run") return { ...effect, cwd: resolve(cwd, effect.cwd ?? "") };
  return "path" in effect ? { ...effect, path: resolve(cwd, effect.path) } : effect;
}
