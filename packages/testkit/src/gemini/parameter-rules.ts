import { type Json, object, objects, oneOf, string, unknownKey } from "../json.ts";
import { each, type Rules, repeats } from "../rule.ts";
import { declarations, geminiVersion, thinkingConfig, unknownName } from "./request.ts";

const FIELDS = `contents systemInstruction tools toolConfig generationConfig safetySettings cachedContent labels
  serviceTier continuationToken`.split(/\s+/);
const NOT_OPENAPI = ["additionalProperties", "$schema", "$ref", "const", "oneOf", "allOf", "exclusiveMinimum"];

const outputLimit = (model: string) => (/^gemini-4-(argon|carbon)/.test(model) ? 32_768 : 65_536);

function beyondOpenApi(schema: Json): string | undefined {
  if (Array.isArray(schema.type)) return "type";
  const children = [...Object.values(object(schema.properties)), ...objects(schema.anyOf), schema.items].filter(
    Boolean,
  );
  return NOT_OPENAPI.find((keyword) => keyword in schema) ?? children.map(object).map(beyondOpenApi).find(Boolean);
}

export const PARAMETER_RULES: Rules = {
  sse: { check: ({ path }) => !/[?&]alt=sse(&|$)/.test(path) && "This server streams only with alt=sse." },
  field: { check: ({ body }) => unknownName(unknownKey(body, FIELDS), "request") },
  outputLimit: {
    check: ({ body, model }) =>
      Number(object(body.generationConfig).maxOutputTokens) > outputLimit(model) &&
      `The supported range of maxOutputTokens is from 1 (inclusive) to ${outputLimit(model) + 1} (exclusive).`,
  },
  toolName: {
    check: ({ body }) =>
      each(
        declarations(body),
        ({ name }, index) =>
          !/^[a-zA-Z_][\w.:-]{0,127}$/.test(string(name)) &&
          `function_declarations[${index}].name: Invalid function name. Must start with a letter or an underscore.`,
      ),
  },
  duplicateTool: {
    check: ({ body }) => {
      const seen = repeats();
      return each(declarations(body), ({ name }) => seen(name) && `Duplicate function declaration found: ${name}`);
    },
  },
  openApiSchema: {
    check: ({ body }) =>
      each(declarations(body), ({ parameters }, index) =>
        unknownName(beyondOpenApi(object(parameters)), `function_declarations[${index}].parameters`),
      ),
  },
  schemaType: {
    check: ({ body }) =>
      each(
        declarations(body),
        ({ name, parametersJsonSchema: schema }) =>
          schema !== undefined &&
          object(schema).type !== "object" &&
          `The parameters of ${name} must be of type object.`,
      ),
  },
  noThinking: {
    check: ({ body, model }) =>
      (geminiVersion(model) < 2.5 || model.startsWith("gemma")) &&
      Object.keys(thinkingConfig(body)).length > 0 &&
      "Thinking is not supported for this model.",
  },
  levelOnOldModel: {
    check: ({ body, model }) =>
      geminiVersion(model) < 3 &&
      "thinkingLevel" in thinkingConfig(body) &&
      "Thinking level is not supported for this model.",
  },
  level: {
    check: ({ body }) =>
      !oneOf(string(thinkingConfig(body).thinkingLevel ?? "HIGH").toUpperCase(), [
        "MINIMAL",
        "LOW",
        "MEDIUM",
        "HIGH",
      ]) && "Invalid value at 'generation_config.thinking_config.thinking_level'",
  },
  budgetOnNewModel: {
    check: ({ body, model, service }) =>
      geminiVersion(model) >= (service === "vertex" ? 3 : 4) &&
      "thinkingBudget" in thinkingConfig(body) &&
      "Thinking budget is not supported for this model.",
  },
  thinkingOff: {
    check: ({ body, model }) =>
      (geminiVersion(model) >= 3 || model.includes("-pro")) &&
      thinkingConfig(body).thinkingBudget === 0 &&
      "Budget 0 is invalid. This model only works in thinking mode.",
  },
};
