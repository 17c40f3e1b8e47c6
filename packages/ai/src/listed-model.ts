import type { ServedModel } from "./contract.ts";
import { isJsonObject, type Json, type JsonObject } from "./messages.ts";
import type { Price } from "./pricing.ts";

const object = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
const objects = (value: Json | undefined): JsonObject[] => (Array.isArray(value) ? value.filter(isJsonObject) : []);

/** No model costs this much for a million tokens, so the list means another unit. */
const ABSURD_RATE = 5000;
/** Vercel's and Together's words for what does not chat. */
const OTHER_TYPES = /^(embedding|image|video|audio|speech|transcri|rerank|moderation)/;

/** An entry of a server's list of models, if it can chat. `wanted` is the id in use, which may pin a host. */
export function listedModel(entry: JsonObject, wanted: string): ServedModel[] {
  // A ChatGPT plan has slugs.
  const id = entry.id ?? entry.slug;
  const { vision, completion_chat: chats } = object(entry.capabilities);
  if (typeof id !== "string" || chats === false || OTHER_TYPES.test(String(entry.type))) return [];
  if ((entry.visibility ?? "list") !== "list" && entry.slug) return [];

  const inputs = object(entry.architecture).input_modalities;
  const images = Array.isArray(inputs) ? inputs.includes("image") : typeof vision === "boolean" ? vision : undefined;
  const hosts = objects(entry.providers).filter(({ status }) => status === "live");
  if (hosts.length === 0) return [{ id, images, contextWindow: windowOf(entry), price: priceOf(entry) }];

  // Hugging Face takes "MODEL:HOST", and "MODEL:cheapest" and the like.
  const pinned = hosts.filter(({ provider }) => wanted === `${id}:${provider}`);
  const variant = wanted.startsWith(`${id}:`)
    ? [{ id: wanted, images, ...worstOf(pinned.length > 0 ? pinned : hosts) }]
    : [];
  return [{ id, images, ...worstOf(hosts) }, ...variant];
}

export function sizeAmong(...sizes: unknown[]): number | undefined {
  return sizes.find((size): size is number => Number.isSafeInteger(size) && Number(size) > 0);
}

/** As vLLM, llama.cpp, OpenRouter, Groq, Mistral and Anthropic name it. */
function windowOf(entry: JsonObject): number | undefined {
  const { max_model_len, meta, context_length, context_window, max_context_length, max_input_tokens } = entry;
  return sizeAmong(
    max_model_len,
    object(meta).n_ctx,
    context_length,
    context_window,
    max_context_length,
    max_input_tokens,
  );
}

/** Hugging Face may send a request to any of these, each with its own window, and its price for a million tokens. */
function worstOf(hosts: JsonObject[]): Pick<ServedModel, "contextWindow" | "price"> {
  const dearest = (side: string) =>
    Math.max(...hosts.map(({ pricing }) => scaled(object(pricing)[side], 1) ?? Number.NaN));
  const [input, output] = [dearest("input"), dearest("output")];
  return {
    contextWindow: sizeAmong(Math.min(...hosts.flatMap((host) => windowOf(host) ?? []))),
    price: input >= 0 && output >= 0 ? { input, output } : undefined,
  };
}

function priceOf(entry: JsonObject): Price | undefined {
  const pricing = object(entry.pricing);
  // xAI states cents for a hundred million tokens.
  const input = perToken(pricing.prompt ?? pricing.input) ?? scaled(entry.prompt_text_token_price, 1e-4);
  const output = perToken(pricing.completion ?? pricing.output) ?? scaled(entry.completion_text_token_price, 1e-4);
  if (input === undefined || output === undefined) return undefined;
  const cacheRead = perToken(pricing.input_cache_read) ?? scaled(entry.cached_prompt_text_token_price, 1e-4);
  const longPrompt = stepOf(pricing, input, output);
  return {
    input,
    output,
    cacheRead,
    cacheWrite: perToken(pricing.input_cache_write),
    ...(longPrompt && { longPrompt }),
  };
}

/**
 * From OpenRouter's `overrides` or Vercel's tiers. A `Price` has one step, so it gets the first threshold and the
 * highest rate.
 */
function stepOf(pricing: JsonObject, input: number, output: number): Price["longPrompt"] {
  const tiers = (side: "input" | "output") =>
    objects(pricing[`${side}_tiers`]).map(({ min, cost }) => ({ above: Number(min) - 1, [side]: cost }));
  const overrides = objects(pricing.overrides)
    .filter((override) => !Object.keys(override).some((key) => key.startsWith("utc_")))
    .map(({ min_prompt_tokens, prompt, completion }) => ({
      above: min_prompt_tokens,
      input: prompt,
      output: completion,
    }));
  const steps = [...overrides, ...tiers("input"), ...tiers("output")].filter(({ above }) => sizeAmong(above));
  const factor = (side: "input" | "output", base: number) =>
    steps.reduce((most, step: JsonObject) => Math.max(most, (base && (perToken(step[side]) ?? 0) / base) || 0), 1);
  const step = { input: factor("input", input), output: factor("output", output) };
  if (step.input === 1 && step.output === 1) return undefined;
  return { above: steps.reduce((least, { above }) => Math.min(least, Number(above)), Infinity), ...step };
}

/** OpenRouter and Vercel state USD a token, as text. A bare number could be in any unit. */
function perToken(rate: Json | undefined): number | undefined {
  return typeof rate === "string" ? scaled(Number.parseFloat(rate), 1e6) : undefined;
}

/** In USD a million tokens. OpenRouter gives -1 for a model that picks another. */
function scaled(rate: Json | undefined, factor: number): number | undefined {
  const usd = typeof rate === "number" ? Number((rate * factor).toPrecision(12)) : Number.NaN;
  return usd >= 0 && usd < ABSURD_RATE ? usd : undefined;
}
