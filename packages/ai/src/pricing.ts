import { byLongestPrefix, plainModelId } from "./catalog.ts";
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

export const PRICES_AS_OF = "2026-12-25";
export const FREE: Price = { input: 0, output: 0 };

const rates = (input: number, output: number, cacheRead: number, cacheWrite?: number): Price => ({
  input,
  output,
  cacheRead,
  cacheWrite,
});
const openai = (price: Price): Price => ({ ...price, longPrompt: { above: 272_000, input: 2, output: 1.5 } });

/** By prefix of the model id. DeepSeek's are its peak rates, so that a budget errs on the safe side. */
const PRICES: Record<string, Price> = {
  "claude-fable-5-2": rates(8, 40, 0.2, 10),
  "claude-haiku-5-5": { ...rates(0.1, 0.5, 0.01, 0.125), longPrompt: { above: 100_000, input: 5, output: 5 } },
  "claude-opus-5-5": rates(4, 20, 0.2, 5),
  "claude-opus-5-6": rates(4, 20, 0.2, 5),
  "claude-sonnet-5-5": rates(2, 10, 0.1, 2.5),
  "claude-sonnet-5-6": rates(2, 10, 0.1, 2.5),
  "deepseek-flash": rates(0.3, 1.2, 0.006),
  "deepseek-v4-flash": rates(0.3, 1.2, 0.006),
  "deepseek-v4-pro": rates(1.32, 3.96, 0.044),
  "gemini-3.8-flash": rates(0.75, 3.75, 0.075),
  "gemini-4-argon": rates(4, 20, 0.2),
  "gemini-4-carbon": rates(4, 20, 0.2),
  "gemini-4-hydrogen": rates(1.5, 7.5, 0.075),
  "gemini-4-neon": rates(3, 15, 0.15),
  "gpt-6.1-terra": openai(rates(1, 5, 0.05, 1.25)),
  "gpt-6.2-sol": openai(rates(2, 10, 0.1, 2.5)),
  "gpt-6.3-astra": openai(rates(8, 40, 0.4, 10)),
  "gpt-6-luna": openai(rates(0.1, 0.5, 0.01, 0.125)),
  "grok-4.7": { ...rates(2, 6, 0.5), longPrompt: { above: 199_999, input: 2, output: 2 } },
};

/** Changes that vendors have announced, by the day on which they start. */
const ANNOUNCED: Record<string, Record<string, Price>> = {
  "2027-01-01": { "gemini-3.8-flash": rates(1.5, 7.5, 0.15) },
};

export const PRICED_MODELS: readonly string[] = Object.keys(PRICES);

/** The list price of a model, if we know it. */
export function listPrice(model: string, now = Date.now()): Price | undefined {
  const changes = Object.entries(ANNOUNCED).map(([day, prices]) => (Date.parse(day) <= now ? prices : {}));
  const current = Object.entries<Price>(Object.assign({}, PRICES, ...changes));
  return byLongestPrefix(
    Object.fromEntries(current.map(([id, price]) => [plainModelId(id), price])),
    plainModelId(model),
  );
}

/** In USD, for one request. */
export function costOf({ input, output, cacheRead, cacheWrite }: Usage, price: Price): number {
  const long =
    price.longPrompt && input + cacheRead + cacheWrite > price.longPrompt.above ? price.longPrompt : undefined;
  const prompt =
    input * price.input + cacheRead * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
  return (prompt * (long?.input ?? 1) + output * price.output * (long?.output ?? 1)) / 1e6;
}
