import type { Json } from "./json.ts";
import type { ScriptedUsage } from "./script.ts";
import type { Service } from "./services.ts";

/** The fields of `usage` in which a service says what it billed. */
export function billedCost({ cost, upstreamCost }: ScriptedUsage, service: Service): Json {
  if (cost === undefined) return {};
  // xAI counts in ten-billionths of a dollar.
  if (service === "grok") return { cost_in_usd_ticks: Math.round(cost * 1e10) };
  if (service !== "openrouter") return {};
  // OpenRouter's "Usage Accounting". It may state the host's cost even where that is part of its own.
  return { cost, is_byok: upstreamCost !== undefined, cost_details: { upstream_inference_cost: upstreamCost ?? cost } };
}
