import { billedCost } from "../billed-cost.ts";
import type { Json } from "../json.ts";
import type { Service } from "../services.ts";
import type { Answer } from "../wire.ts";

export function usageOf(answer: Answer, service: Service): Json {
  const { input, output, cacheRead, cacheWrite, reasoning } = answer.usage;
  const prompt = input + cacheRead + cacheWrite;
  const totals = {
    prompt_tokens: prompt,
    // xAI counts reasoning apart from the completion, and Gemini only in the total.
    completion_tokens: service === "grok" || service === "gemini" ? output - reasoning : output,
    total_tokens: prompt + output,
    completion_tokens_details: service === "gemini" ? undefined : { reasoning_tokens: reasoning },
    ...billedCost(answer.usage, service),
  };
  if (service === "deepseek") {
    return { ...totals, prompt_cache_hit_tokens: cacheRead, prompt_cache_miss_tokens: prompt - cacheRead };
  }
  if (answer.has("usageInChoice")) {
    return { ...totals, cached_tokens: cacheRead, prompt_tokens_details: { cache_write_tokens: cacheWrite } };
  }
  return { ...totals, prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite } };
}
