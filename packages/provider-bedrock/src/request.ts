import type { ConverseStreamRequest } from "@aws-sdk/client-bedrock-runtime";
import {
  type ModelInfo,
  type ModelRequest,
  type OptionalField,
  portableHistory,
  sortedTools,
  withoutRootUnion,
} from "@pi2/ai";
import { familyOf } from "./family.ts";
import { bedrockTraits } from "./profile.ts";
import { type Document, turnsOf, withCallsAsText } from "./turns.ts";

const CACHE_POINT = { cachePoint: { type: "default" } } as const;
/** Bedrock's own default would cut a long file short, and it holds the whole limit against the rate quota. */
const CLAUDE_MAX_TOKENS = 32_000;

const modelField = (key: string) => `additionalModelRequestFields.${key}`;

export const OPTIONAL_FIELDS: OptionalField[] = [
  { refusal: /messages.*cachePoint/, paths: ["messages.*.content.*.cachePoint"] },
  { refusal: /cachePoint|prompt caching/, paths: ["system.*.cachePoint", "messages.*.content.*.cachePoint"] },
  { refusal: /beta/i, paths: [modelField("anthropic_beta")] },
  { refusal: /temperature/, paths: ["inferenceConfig.temperature"] },
  {
    // A refusal that names a message is about replayed thinking, not about the thinking setting.
    refusal: /^(?!.*messages).*(thinking|reasoning|effort|output_config)/i,
    paths: ["thinking", "output_config", "reasoningConfig", "reasoning_effort"].map(modelField),
    scope: "value",
  },
];

export function converseRequest(request: ModelRequest, info: ModelInfo): ConverseStreamRequest {
  const family = familyOf(info.model);
  const traits = bedrockTraits(info.model);
  const wantedTokens = request.maxTokens ?? (traits.claude && CLAUDE_MAX_TOKENS);
  const maxTokens = wantedTokens && Math.min(wantedTokens, traits.maxOutput ?? wantedTokens);
  const tools = sortedTools(request.tools).map(({ name, description, parameters }) => ({
    toolSpec: {
      name,
      description: description.trim() ? description : undefined,
      inputSchema: { json: withoutRootUnion(parameters) as Document },
    },
  }));

  // The ARN of an inference profile does not say which model is behind it, so any signature may be bound.
  const history = portableHistory(request, info, { callId: /^[\w-]{1,64}$/, bindsThinking: true });
  const messages = turnsOf(tools.length > 0 ? history : history.map(withCallsAsText), family);
  const marks = family.cachePoints ? [CACHE_POINT] : [];
  // The last point writes this request to the cache; the one before it sits where the last request wrote.
  const markable = messages.filter(
    ({ role, content }) => role === "user" && (family.cachePoints === "any" || !content[0]?.toolResult),
  );
  for (const turn of markable.slice(-2)) turn.content.push(...marks);
  const modelFields = {
    ...family.thinking?.(request.reasoning, traits, maxTokens ?? 0),
    ...(family.toolBetas && tools.length > 0 && { anthropic_beta: family.toolBetas }),
  };

  return {
    modelId: info.model,
    // The tools come before the system text in the cached prefix, so this point covers both.
    system: request.system?.trim() ? [{ text: request.system.toWellFormed() }, ...marks] : undefined,
    toolConfig: tools.length > 0 ? { tools } : undefined,
    messages,
    inferenceConfig: { maxTokens, temperature: traits.fixedTemperature ? undefined : request.temperature },
    additionalModelRequestFields: Object.keys(modelFields).length > 0 ? (modelFields as Document) : undefined,
  };
}
