import type { Tool, ToolContext, ToolOutput } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { type ContentPart, isJsonObject, type JsonObject, textOf } from "@pi2/ai";
import { clip, roomFor } from "../../limits.ts";
import { plainKey } from "../fields.ts";
import { fillCommand } from "./shell-template.ts";
import { asText, fill, fillText, type Values } from "./template.ts";
import { ASK_MODEL, isCommand, type Step, type Workflow } from "./workflow.ts";

/** Their first part is their data. Any more is a note for the model, from the tool or from a hook such as `afterEdit`. */
const BUILT_IN_TOOLS = ["read_file", "write_file", "edit_file", "glob", "grep", "bash", "git"];

interface StepResult {
  value: string;
  /** For the model, beside the workflow's result. */
  notes: ContentPart[];
}

export interface WorkflowHost {
  /** The tools that the model has now. */
  tools(): readonly Tool[];
  /** One request, without tools or history. Resolves to the reply's text. */
  ask(prompt: string, context: ToolContext): Promise<string>;
}

export function workflowTool(
  { name, description, workflow }: { name: string; description: string; workflow: Workflow },
  host: WorkflowHost,
): Tool {
  return {
    name,
    description,
    parameters: workflow.parameters as unknown as Tool["parameters"],
    // It does nothing itself; each of its steps is judged when it comes.
    effects: () => [],
    runsAlone: () => true,
    execute: (input, context) => run(workflow, input as JsonObject, host, context),
  };
}

async function run(workflow: Workflow, input: JsonObject, host: WorkflowHost, context: ToolContext) {
  const { steps, parameters, result } = workflow;
  const runners = steps.map((step) => runnerFor(step, host, context));
  const values: Values = new Map(
    Object.entries(parameters.properties as JsonObject).map(([name, schema]) => [
      name.toLowerCase(),
      Object.hasOwn(input, name) ? input[name] : isJsonObject(schema) ? schema.default : undefined,
    ]),
  );
  const notes = new Map<string, ContentPart>();
  const answer = (text: string, isError: boolean): ToolOutput => ({
    content: [{ type: "text", text: clipped(text, context) || "[No output.]" }, ...notes.values()],
    isError,
  });

  let last = "";
  for (const [index, runStep] of runners.entries()) {
    const { tool, output } = steps[index] as Step;
    try {
      const done = await runStep(values);
      for (const note of done.notes) notes.set(JSON.stringify(note), note);
      last = done.value;
      if (output) values.set(output, last);
    } catch (error) {
      const before = index > 0 ? ", after those before it had run" : "";
      return answer(`Stopped at step ${index + 1} of ${steps.length} (${tool})${before}: ${messageOf(error)}`, true);
    }
  }
  return answer(result === undefined ? last : asText(fill(result, values)), false);
}

/** Throws if the step's tool is missing, so that no step runs. */
function runnerFor({ tool: name, args }: Step, host: WorkflowHost, context: ToolContext) {
  if (name === ASK_MODEL) {
    return async (values: Values): Promise<StepResult> => {
      context.signal.throwIfAborted();
      return { value: await host.ask(fillText(String(args.prompt), values), context), notes: [] };
    };
  }
  const tools = host.tools();
  const tool = tools.find((each) => each.name === name) ?? tools.find((each) => plainKey(each.name) === plainKey(name));
  if (!tool)
    throw new Error(`This workflow needs the tool ${name}, which this session does not have. Nothing was run.`);
  return (values: Values) => {
    const entries = Object.entries(args);
    const others = Object.fromEntries(entries.filter(([key, value]) => !isCommand(key, value)));
    const commands = entries.flatMap(([key, value]) =>
      isCommand(key, value) ? [[key, fillCommand(value, values)]] : [],
    );
    const input = fill(others, values, tool.parameters as JsonObject) as JsonObject;
    return callStep(tool.name, { ...Object.fromEntries(commands), ...input }, context);
  };
}

/** Throws the tool's own words if it fails or is refused. */
async function callStep(tool: string, input: JsonObject, context: ToolContext): Promise<StepResult> {
  const { content, isError } = await context.callTool(tool, input, { raw: true });
  const parts: ContentPart[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  if (isError) throw new Error(textOf({ content: parts }));
  const data = parts.filter(({ type }, index) => type === "text" && (index === 0 || !BUILT_IN_TOOLS.includes(tool)));
  return { value: textOf({ content: data }), notes: parts.filter((part) => !data.includes(part)) };
}

const clipped = (text: string, { model }: ToolContext) =>
  clip(text, roomFor(model), "The workflow would have to write them to a file.");
