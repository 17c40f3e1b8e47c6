import type { GenerateContentParameters } from "@google/genai/web";
import {
  isJsonObject,
  type Json,
  type ModelInfo,
  type ModelRequest,
  type OptionalField,
  portableHistory,
  sortedTools,
  traitsOf,
  withoutRootUnion,
} from "@pi2/ai";
import { contentsOf } from "./contents.ts";
import { generationOf } from "./generation.ts";

export const OPTIONAL_FIELDS: OptionalField[] = [
  { refusal: /temperature/i, paths: ["config.temperature"] },
  {
    refusal: /thinking/i,
    paths: ["config.thinkingConfig.thinkingLevel", "config.thinkingConfig.thinkingBudget"],
    scope: "value",
  },
  { refusal: /thinking/i, paths: ["config.thinkingConfig"] },
];

export function geminiRequest(request: ModelRequest, info: ModelInfo): GenerateContentParameters {
  const { system, maxTokens, temperature, reasoning } = request;
  const { model } = info;
  const generation = generationOf(model);
  const functionDeclarations = sortedTools(request.tools).map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: withoutConst(withoutRootUnion(parameters)),
  }));
  return {
    model,
    contents: contentsOf(portableHistory(request, info, { callId: /^/ }), generation),
    config: {
      systemInstruction: system?.trim() ? system.toWellFormed() : undefined,
      tools: functionDeclarations.length > 0 ? [{ functionDeclarations }] : undefined,
      maxOutputTokens: maxTokens && Math.min(maxTokens, traitsOf(model).maxOutput ?? maxTokens),
      temperature,
      thinkingConfig: generation.thinking(reasoning, model),
      // Else the SDK makes further requests of its own, which no budget would see.
      automaticContinuation: false,
    },
  };
}

/** Gemini ignores `const`, which would leave a union of literals without its values. */
function withoutConst(schema: Json | undefined): Json | undefined {
  if (Array.isArray(schema)) return schema.map((item) => withoutConst(item) ?? null);
  if (!isJsonObject(schema)) return schema;
  return Object.fromEntries(
    Object.entries(schema).map(([key, value]) =>
      // An object here is the schema of a property with that name.
      key === "const" && typeof value !== "object" ? ["enum", [value]] : [key, withoutConst(value)],
    ),
  );
}
