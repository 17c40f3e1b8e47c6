import { type Tool, type ToolContext, Type } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import type { TObject } from "@sinclair/typebox";
import { clip, roomFor } from "../limits.ts";
import type { SandboxHost } from "./access.ts";
import type { Capability, Manifest } from "./manifest.ts";

export interface SandboxedPlugin {
  name: string;
  code: string;
  tools: Manifest["tools"];
  capabilities: readonly Capability[];
}

/** None of its code runs, and no sandbox is loaded, until one of these is called. */
export function toolsOf({ name, code, tools, capabilities }: SandboxedPlugin, host: SandboxHost): Tool[] {
  return tools.map((tool) => ({
    name: tool.name,
    description: tool.description,
    parameters: (tool.parameters ?? Type.Object({})) as TObject,
    // It does nothing itself; each of its requests is judged when it comes.
    effects: () => [],
    runsAlone: () => capabilities.some(({ kind }) => kind !== "fs-read"),
    async execute(input, context) {
      const [{ runCall }, { Access }] = await Promise.all([import("./run-call.ts"), import("./access.ts")]);
      const call = { name, code, tool: tool.name, input: JSON.stringify(input), signal: context.signal };
      try {
        const { serve } = new Access(capabilities, host, context);
        return clipped(await runCall({ ...call, log: context.progress, serve }), context);
      } catch (error) {
        throw new Error(clipped(`The plugin ${name} failed in ${tool.name}: ${messageOf(error)}`, context));
      }
    },
  }));
}

const clipped = (text: string, { model }: ToolContext) => clip(text, roomFor(model), "Ask the tool for less.");
