import { type Json, object, objects, oneOf, string, unknownKey } from "../json.ts";
import { eachOf, type Rules, uniqueNames } from "../rule.ts";
import { declarations, geminiVersion, thinkingConfig, unknownName } from "./request.ts";

const FIELDS = `contents systemInstruction tools toolConfig generationConfig safetySettings cachedContent labels
  serviceTier continuationToken`.split(/\s+/);
const NOT_OPENAPI = ["additionalProperties", "$schema", "$ref", "const", "oneOf", "allOf", "exclusiveMinimum"];
const LEVELS = ["MINIMAL", "LOW", "MEDIUM", "HIGH"];

const eachTool = eachOf((body) => declarations(body).entries());
const outputLimit = (model: string) => (/^gemini-4-(argon|carbon)/.test(model) ? 32_768 : 65_536);

function beyondOpenApi(schema: Json): string | undefined {
  if (Array.isArray(schema.type)) return "type";
  const children = [...Object.values(object(schema.properties)), ...objects(schema.anyOf), schema.items].filter(
    Boolean,
  );
  return NOT_OPENAPI.find((keyword) => keyword in schema) ?? children.map(object).map(beyondOpenApi).find(Boolean);
}

export const PARAMETER_RULES: Rules = {
  sse: ({ path }) => !/[?&]alt=sse(&|$)/.test(path) && "This server streams only with alt=sse.",
  field: ({ body }) => unknownName(unknownKey(body, FIELDS), "request"),
  outputLimit: ({ body, model }) =>
    Number(object(body.generationConfig).maxOutputTokens) > outputLimit(model) &&
    `The supported range of maxOutputTokens is from 1 (inclusive) to ${outputLimit(model) + 1} (exclusive).`,
  toolName: eachTool(
    ({ name }, index) =>
      !/^[a-zA-Z_][\w.:-]{0,127}$/.test(string(name)) &&
      `function_declarations[${index}].name: Invalid function name. Must start with a letter or an underscore.`,
  ),
  duplicateTool: uniqueNames(declarations, (name) => `Duplicate function declaration found: ${name}`),
  openApiSchema: eachTool(({ parameters }, index) =>
    unknownName(beyondOpenApi(object(parameters)), `function_declarations[${index}].parameters`),
  ),
  schemaType: eachTool(
    ({ name, parametersJsonSchema: schema }) =>
      schema !== undefined && object(schema).type !== "object" && `The parameters of ${name} must be of type object.`,
  ),
  noThinking: ({ body, model }) =>
    (geminiVersion(model) < 2.5 || model.startsWith("gemma")) &&
    Object.keys(thinkingConfig(body)).length > 0 &&
    "Thinking is not supported for this model.",
  levelOnOldModel: ({ body, model }) =>
    geminiVersion(model) < 3 &&
    "thinkingLevel" in thinkingConfig(body) &&
    "Thinking level is not supported for this model.",
  level: ({ body }) =>
    !oneOf(string(thinkingConfig(body).thinkingLevel ?? "HIGH").toUpperCase(), LEVELS) &&
    "Invalid value at 'generation_config.thinking_config.thinking_level'",
  budgetOnNewModel: ({ body, model, service }) =>
    geminiVersion(model) >= (service === "vertex" ? 3 : 4) &&
    "thinkingBudget" in thinkingConfig(body) &&
    "Thinking budget is not supported for this model.",
  thinkingOff: ({ body, model }) =>
    (geminiVersion(model) >= 3 || model.includes("-pro")) &&
    thinkingConfig(body).thinkingBudget === 0 &&
    "Budget 0 is invalid. This model only works in thinking mode.",
};
