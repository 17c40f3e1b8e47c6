import type { Quirks } from "../profiles.ts";

interface Billed {
  /** xAI's, in ten-billionths of a dollar. */
  cost_in_usd_ticks?: unknown;
  cost?: unknown;
  is_byok?: unknown;
  cost_details?: { upstream_inference_cost?: unknown } | null;
}

/** In USD, what an event of any of the wires says that the request cost. */
export function billedCost(
  event: { usage?: Billed | null; response?: { usage?: Billed | null } },
  quirks: Quirks,
): number | undefined {
  const { cost_in_usd_ticks: ticks, cost, is_byok, cost_details } = event.usage ?? event.response?.usage ?? {};
  if (typeof ticks === "number") return ticks / 1e10;
  if (!quirks.statesCost || typeof cost !== "number") return undefined;
  // With the user's own key, OpenRouter bills only its fee, and the host behind it bills the rest.
  const upstream = is_byok ? cost_details?.upstream_inference_cost : 0;
  return typeof upstream === "number" ? cost + upstream : undefined;
}
