import type { Json, JsonObject } from "@pi2/ai";
import { plainKey } from "../fields.ts";

export const ASK_MODEL = "__llm__";

export interface Step {
  tool: string;
  /** For `ASK_MODEL`, its `prompt`. */
  args: JsonObject;
  /** The name, in lower case, under which later steps find its result. */
  output?: string;
}

export interface Workflow {
  /** A JSON Schema. */
  parameters: JsonObject;
  steps: Step[];
  /** A template for what the model gets. Without one, it gets the last step's result. */
  result?: Json;
}

/** By the parameter's name and not the tool's, since plugins and MCP servers have shells too. */
export function isCommand(parameter: string, value: Json | undefined): value is string {
  return typeof value === "string" && ["command", "cmd"].includes(plainKey(parameter));
}
