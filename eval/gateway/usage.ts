// Reads a model's reply on any wire, streamed or not, for its tokens and for an error inside a 200.
import type { Usage } from "../../packages/ai/src/index.ts";

type Fields = Record<string, unknown>;

const ENDING =
  /^data: ?\[DONE\]|"(finish_reason|stop_reason|finishReason|stopReason)": ?"|"response\.(completed|incomplete|compaction)"|^\{.*"status": ?"completed"/m;

function parsed(text: string): Fields[] {
  try {
    return [JSON.parse(text)].flat().map(Object);
  } catch {
    return [];
  }
}

function eventsOf(body: string): Fields[] {
  const streamed = [...body.matchAll(/^data:(.*(?:"usage|"error").*)$/gm)].flatMap(([, data = ""]) => parsed(data));
  // Bedrock's frames are binary, with JSON inside.
  const framed = /"usage":\{[^{}]*"inputTokens"(?:[^{}]|\{[^{}]*\})*\}/.exec(body);
  return streamed.length > 0 ? streamed : framed ? parsed(`{${framed[0]}}`) : parsed(body);
}

function usageOf(stated: Fields, statesCost: boolean): Usage {
  const count = (...paths: string[]) => {
    const values = paths.map((path) => path.split(".").reduce<unknown>((at, key) => Object(at)[key], stated));
    return values.find((value): value is number => typeof value === "number" && value >= 0) ?? 0;
  };
  // OpenAI and Gemini count the cache in the prompt. Anthropic and Bedrock count it apart.
  const details = (key: string) => [`prompt_tokens_details.${key}`, `input_tokens_details.${key}`];
  const read = count(
    ...details("cached_tokens"),
    "prompt_cache_hit_tokens",
    "cached_tokens",
    "cachedContentTokenCount",
  );
  const written = count(...details("cache_write_tokens"));
  const prompt = count("prompt_tokens", "input_tokens", "promptTokenCount", "inputTokens");
  // Some leave thinking out of the output, but not out of the total.
  const total = "prompt_tokens" in stated ? count("total_tokens") : count("totalTokenCount");
  const billed = statesCost && typeof stated.cost === "number" ? count("cost") : undefined;
  const ticks = count("cost_in_usd_ticks");
  const ownKey = stated.is_byok ? count("cost_details.upstream_inference_cost") : 0;
  return {
    input: Math.max(0, prompt - read - written),
    output: Math.max(
      total - prompt,
      count("completion_tokens", "output_tokens", "candidatesTokenCount", "outputTokens"),
    ),
    cacheRead: read + count("cache_read_input_tokens", "cacheReadInputTokens"),
    cacheWrite: written + count("cache_creation_input_tokens", "cacheWriteInputTokens"),
    cost: billed === undefined ? (ticks ? ticks / 1e10 : undefined) : billed + ownKey,
  };
}

/** `statesCost`: the service's `usage.cost` is what it billed, in USD. */
export function readReply(body: string, statesCost: boolean): { usage?: Usage; error?: Fields; isWhole: boolean } {
  let stated: Fields | undefined;
  let error: Fields | undefined;
  for (const event of eventsOf(body)) {
    const inner: Fields = Object(event.message ?? event.response);
    const usage = event.usage ?? event.usageMetadata ?? inner.usage;
    // A later event adds to an earlier one, and may have null for what that said.
    if (usage)
      stated = { ...stated, ...Object.fromEntries(Object.entries(usage).filter(([, value]) => value !== null)) };
    if (event.error || event.type === "error") error = event;
    else if (inner.error) error = inner;
  }
  return { usage: stated && usageOf(stated, statesCost), error, isWhole: ENDING.test(body) };
}
