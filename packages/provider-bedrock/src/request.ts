import type { ConverseStreamRequest } from "@aws-sdk/client-bedrock-runtime";
import { type ModelInfo, type ModelRequest, portableHistory, sortedTools, withoutRootUnion } from "@pi2/ai";
import { familyOf } from "./family.ts";
import { bedrockTraits } from "./profile.ts";
import { type Document, turnsOf, withCallsAsText } from "./turns.ts";

const CACHE_POINT = { cachePoint: { type: "default" } } as const;
/** Bedrock's own default would cut a long file short, and it holds the whole limit against the rate quota. */
const CLAUDE_MAX_TOKENS = 32_000;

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
  for (const turn of [messages.at(-1), messages.at(-3)]) turn?.content.push(...marks);

  return {
    modelId: info.model,
    // The tools come before the system text in the cached prefix, so this point covers both.
    system: request.system?.trim() ? [{ text: request.system.toWellFormed() }, ...marks] : undefined,
    toolConfig: tools.length > 0 ? { tools } : undefined,
    messages,
    inferenceConfig: { maxTokens, temperature: traits.fixedTemperature ? undefined : request.temperature },
    additionalModelRequestFields: family.thinking?.(request.reasoning, traits, maxTokens ?? 0) as Document,
  };
}
