import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";
import { type Fields, FileError, type Parsed } from "../fields.ts";
import { inputSchema } from "./input-schema.ts";
import { quotesAround } from "./shell-template.ts";
import { namesIn } from "./template.ts";
import { ASK_MODEL, isCommand, type Step, type Workflow } from "./workflow.ts";

const KEYS = ["name", "description", "inputschema", "steps", "return"];
/** Metadata, which pi2 ignores. */
const METADATA_KEYS = ["type", "kind", "version", "author", "license", "tags", "metadata", "title", "allowedtools"];
const SHORT_NAMES = new Map([
  ["read", "read_file"],
  ["write", "write_file"],
  ["edit", "edit_file"],
]);

/** Validates at load time whatever could stop the workflow halfway. */
export function readWorkflow(fields: Fields): Workflow {
  for (const [key, field] of fields) {
    if (![...KEYS, ...METADATA_KEYS].includes(key)) {
      const known = "name, description, input_schema, steps and return";
      throw new FileError(`${field.key} is not known. A workflow has ${known}`, field.line);
    }
  }
  const [schema, list, result] = ["inputschema", "steps", "return"].map(
    (key) => fields.get(key)?.parse() ?? { value: null, lineOf: () => 1 },
  ) as [Parsed, Parsed, Parsed];
  if (!Array.isArray(list.value) || list.value.length === 0)
    throw new FileError('steps must be a list of steps, each starting with "- tool:"', list.lineOf());

  const parameters = inputSchema(schema);
  const known = new Set(Object.keys(parameters.properties ?? {}).map((name) => name.toLowerCase()));
  const requireKnown = (template: Json | undefined) => {
    const unknown = namesIn(template).find((name) => !known.has(name.toLowerCase()));
    if (!unknown) return;
    const choices = known.size > 0 ? `There are: ${[...known].join(", ")}` : "Add it to input_schema";
    throw new Error(`{{${unknown}}} is neither an input nor an earlier step's output. ${choices}`);
  };

  const steps = list.value.map((written, index) =>
    at(`step ${index + 1}`, list.lineOf(index), () => {
      const step = readStep(written);
      requireKnown(step.args);
      if (step.output) known.add(step.output);
      return step;
    }),
  );
  // A bare name can hardly be meant as the text to return.
  const returned =
    typeof result.value === "string" && known.has(result.value.toLowerCase()) ? `{{${result.value}}}` : result.value;
  at("return", result.lineOf(), () => requireKnown(returned));
  return { parameters, steps, result: returned ?? undefined };
}

function readStep(written: Json): Step {
  if (!isJsonObject(written)) throw new Error("it must have a tool and its args");
  const step: JsonObject = Object.fromEntries(Object.entries(written).map(([key, item]) => [key.toLowerCase(), item]));
  if (typeof step.tool !== "string" || !step.tool.trim()) throw new Error("it names no tool");
  const asksModel = step.tool.toLowerCase() === ASK_MODEL;
  const keys = ["tool", asksModel ? "prompt" : "args", "output"];
  const stray = Object.keys(step).find((key) => ![...keys, "name", "description"].includes(key));
  if (stray) throw new Error(`${stray} is not known. This step takes ${keys.join(", ")}`);

  const { prompt, output = null } = step;
  if (output !== null && (typeof output !== "string" || !/^[a-z_][\w-]*$/i.test(output)))
    throw new Error("output must be a name, such as summary");
  if (asksModel && (typeof prompt !== "string" || !prompt.trim())) throw new Error("it needs a prompt, as text");
  const args = asksModel ? { prompt } : (step.args ?? {});
  if (!isJsonObject(args)) throw new Error("args must give each parameter's name and value");
  for (const [key, value] of Object.entries(args)) if (isCommand(key, value)) quotesAround(value);
  const tool = asksModel ? ASK_MODEL : (SHORT_NAMES.get(step.tool.toLowerCase()) ?? step.tool);
  return { tool, args, output: output?.toLowerCase() };
}

function at<Result>(place: string, line: number, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new FileError(`${place}: ${messageOf(error)}`, line);
  }
}
