import type { Usage } from "../../messages.ts";
import type { Quirks } from "../../profiles.ts";

export interface ChatUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  completion_tokens_details?: { reasoning_tokens?: number } | null;
  /** Kimi's, DeepSeek's and Mistral's names for what was read from the cache. */
  cached_tokens?: number;
  prompt_cache_hit_tokens?: number;
  num_cached_tokens?: number;
  /** LiteLLM's for what was written. */
  cache_creation_input_tokens?: number;
}

export function neutralUsage(usage: ChatUsage, quirks: Quirks): Usage {
  const details = usage.prompt_tokens_details;
  const cacheRead =
    details?.cached_tokens || usage.prompt_cache_hit_tokens || usage.cached_tokens || usage.num_cached_tokens || 0;
  const cacheWrite = details?.cache_write_tokens || usage.cache_creation_input_tokens || 0;
  const cached = Number(cacheRead) + Number(cacheWrite);
  const counted = Number(usage.prompt_tokens ?? 0);
  // A count below the cached tokens can only have left them out.
  const input = counted < cached ? counted : counted - cached;
  const reasoning = (quirks.reasoningCountedApart && usage.completion_tokens_details?.reasoning_tokens) || 0;
  // Gemini counts its thinking only in the total.
  const rest = (counted > 0 && Number(usage.total_tokens) - input - cached) || 0;
  const output = Math.max(Number(usage.completion_tokens ?? 0) + Number(reasoning), rest);
  return { input, output, cacheRead, cacheWrite };
}
