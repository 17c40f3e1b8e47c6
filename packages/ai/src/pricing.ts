import type { Usage } from "./messages.ts";

/** USD a million tokens. A cache rate that is left out is the input rate. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** A prompt of more tokens than `above` multiplies the rates of the whole request; `input` covers the cache too. */
  longPrompt?: { above: number; input: number; output: number };
}

export const FREE: Price = { input: 0, output: 0 };

/** In USD, for one request: what the service billed, or else what `price` makes it. */
export function costOf({ input, output, cacheRead, cacheWrite, cost }: Usage, price: Price): number {
  if (cost !== undefined) return cost;
  const long =
    price.longPrompt && input + cacheRead + cacheWrite > price.longPrompt.above ? price.longPrompt : undefined;
  const prompt =
    input * price.input + cacheRead * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
  return (prompt * (long?.input ?? 1) + output * price.output * (long?.output ?? 1)) / 1e6;
}
