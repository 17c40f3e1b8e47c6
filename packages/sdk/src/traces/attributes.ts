// In the names of OpenTelemetry's GenAI conventions. What those have no name for is under `pi2.`.
import type { AgentSetup } from "@pi2/agent-core";
import type { JsonObject, StopReason, Usage } from "@pi2/ai";
import type { GoalOutcome } from "@pi2/goal";
import type { Ending } from "./span.ts";

/** The profiles whose service has another name in those conventions. */
const PROVIDERS = new Map([
  ["azure", "azure.ai.openai"],
  ["bedrock", "aws.bedrock"],
  ["deepseek-lite", "deepseek"],
  ["dsv4-b", "deepseek"],
  ["gemini", "gcp.gemini"],
  ["google", "gcp.gemini"],
  ["grok", "x_ai"],
  ["mistral", "mistral_ai"],
  ["vertex", "gcp.vertex_ai"],
]);

export function requestAttributes({ model: { info }, reasoning, temperature, maxTokens }: AgentSetup): JsonObject {
  const profile = info.provider.replace(/\[.*/, "");
  return {
    "gen_ai.provider.name": PROVIDERS.get(profile) ?? profile,
    "gen_ai.request.model": info.model,
    "gen_ai.request.stream": true,
    "gen_ai.request.reasoning.level": reasoning,
    "gen_ai.request.temperature": temperature,
    "gen_ai.request.max_tokens": maxTokens,
    "pi2.provider": info.provider,
  };
}

/** In those conventions, unlike in pi2's usage, the input includes cached tokens. */
export function billAttributes({ input, output, cacheRead, cacheWrite }: Usage, cost: number | null): JsonObject {
  return {
    "gen_ai.usage.input_tokens": input + cacheRead + cacheWrite,
    "gen_ai.usage.output_tokens": output,
    "gen_ai.usage.cache_read.input_tokens": cacheRead,
    "gen_ai.usage.cache_write.input_tokens": cacheWrite,
    "pi2.cost_usd": cost,
  };
}

export function finishReasons(reason: StopReason | undefined): JsonObject {
  return { "gen_ai.response.finish_reasons": [reason ?? "error"] };
}

export function messages(role: "user" | "assistant", content: string): JsonObject {
  if (!content) return {};
  return {
    [`gen_ai.${role === "user" ? "input" : "output"}.messages`]: [{ role, parts: [{ type: "text", content }] }],
  };
}

/** Of a turn or a goal. */
export function endingOf(outcome: GoalOutcome, reason: string | undefined): Ending {
  const attributes = { "pi2.outcome": outcome };
  if (outcome === "done" || outcome === "review") return { status: "ok", attributes };
  if (outcome === "aborted") return { status: "aborted", error: reason, attributes };
  return { status: "error", error: reason, attributes: { ...attributes, "error.type": outcome } };
}
