import type { AgentSetup, Tool } from "@pi2/agent-core";
import type { AgentTools } from "@pi2/tools";
import type { Choices } from "./choices.ts";
import type { Instructions } from "./instructions.ts";
import { MINIMAL_PROMPT } from "./minimal-start.ts";
import type { Setup } from "./setup.ts";
import { systemPrompt } from "./system-prompt.ts";
import { oneOf } from "./usage-error.ts";

interface Kit {
  choices: Choices;
  instructions: readonly Instructions[];
  builtIn: AgentTools;
  more: readonly Tool[];
  /** dsv4-b starts `minimal`, and keeps its own two tools once it is `promoted`. */
  stage: "usual" | "minimal" | "promoted";
}

/** The system prompt and the tools. */
export function equipment(
  { config, places, redactor }: Setup,
  { choices, instructions, builtIn, more, stage }: Kit,
): Required<Pick<AgentSetup, "system" | "tools">> {
  const first = stage === "usual" ? [] : builtIn.minimalTools;
  const all = [
    ...first,
    ...[...builtIn.tools, ...more].filter((tool) => !first.some(({ name }) => name === tool.name)),
  ];
  const names = all.map((tool) => tool.name);
  const wanted = (choices.tools ?? config.tools)?.map((name) => oneOf("tool", name, names)) ?? names;
  const offered = (tools: Tool[]) => tools.filter((tool) => wanted.includes(tool.name));
  if (stage === "minimal") return { system: MINIMAL_PROMPT, tools: offered(first) };
  const system = systemPrompt(choices, places, instructions, stage === "promoted" ? MINIMAL_PROMPT : undefined);
  return { system: redactor.redact(system), tools: offered(all) };
}
