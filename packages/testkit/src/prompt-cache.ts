import { createHash } from "node:crypto";
import { claude } from "./messages/request.ts";
import type { ScriptedUsage } from "./script.ts";
import type { Service } from "./services.ts";
import type { Exchange, Wire } from "./wire.ts";

/** What a request needs, besides an unchanged prefix, to be read from a cache. */
interface Caching {
  /** The key that leads back to the machine with the cache. Without it, each request lands on another. */
  route?(exchange: Exchange): unknown;
  /** The models that cache only up to a mark. Claude always does. */
  marked?: RegExp;
  /** The models that cache at all. */
  only?: RegExp;
}

const cacheKey: Caching["route"] = ({ body }) => body.prompt_cache_key;
const header =
  (name: string): Caching["route"] =>
  ({ headers }) =>
    headers[name];

// Where a service says only that a key makes a hit more likely, this takes the worst case.
// A service that is not here caches any prefix unasked, as DeepSeek, Gemini, Groq, Cerebras and Z.ai document.
const CACHING: Partial<Record<Service, Caching>> = {
  // developers.openai.com/api/docs/guides/prompt-caching
  openai: { route: cacheKey },
  chatgpt: { route: cacheKey },
  azure: { route: cacheKey },
  // xAI's guide to prompt caching: the header on Chat, the field on Responses.
  grok: { route: ({ headers, body }) => headers["x-grok-conv-id"] ?? body.prompt_cache_key },
  // docs.mistral.ai/studio-api/conversations/advanced/prompt-caching
  mistral: { route: cacheKey },
  // openrouter.ai/docs/guides/best-practices/prompt-caching
  openrouter: {
    route: ({ headers, body }) => body.session_id ?? headers["x-session-id"],
    marked: /^qwen\/.*(plus|max|flash)/,
  },
  // vercel.com/docs/ai-gateway/models-and-providers: "Session Affinity" and "Automatic Caching".
  vercel: { route: header("x-session-affinity"), marked: /^minimax\// },
  // @earendil-works/pi-ai 1.11, providers/opencode-headers.js
  opencode: { route: header("x-opencode-session") },
  // docs.aws.amazon.com/bedrock/latest/userguide/prompt-caching.html
  bedrock: { marked: /./, only: /claude|nova|application-inference-profile/ },
};

const MIN_TOKENS = 1024;
/** How many blocks before a mark Anthropic searches for an earlier one. */
const LOOKBACK = 20;

/** A service's prompt cache. Nothing in it expires. */
export function promptCache() {
  const cached = new Set<string>();

  /** Splits the `tokens` of a request into those read, those written and the rest, and stores what the service would. */
  return function account(wire: Wire, exchange: Exchange, tokens: number): Omit<ScriptedUsage, "output"> {
    const { service, model, body } = exchange;
    const { route, marked, only } = CACHING[service] ?? {};
    const machine = route ? route(exchange) : "the only one";
    if (!machine || only?.test(model) === false) return { input: tokens };

    const prefixes = prefixesOf(`${machine} ${model}`, wire.prompt(body), tokens);
    const marks = claude(model).version > 0 || marked?.test(model) ? (wire.marks?.(exchange) ?? []) : undefined;
    const reaches = (index: number, distance: number) =>
      marks?.some((mark) => index <= mark && mark - index <= distance) ?? true;
    const read = prefixes.findLast(({ id }, index) => reaches(index, LOOKBACK) && cached.has(id));
    const stored = prefixes.filter((prefix, index) => reaches(index, 0) && prefix.tokens >= MIN_TOKENS);
    for (const { id } of stored) cached.add(id);

    const cacheRead = read?.tokens ?? 0;
    const cacheWrite = marks ? Math.max(0, (stored.at(-1)?.tokens ?? 0) - cacheRead) : 0;
    return { input: tokens - cacheRead - cacheWrite, cacheRead, cacheWrite };
  };
}

/** For each part, the prompt up to its end: a digest, and its share of the `tokens`. */
function prefixesOf(scope: string, parts: string[], tokens: number): { id: string; tokens: number }[] {
  const hash = createHash("sha256").update(scope);
  const whole = parts.reduce((sum, { length }) => sum + length, 0);
  let length = 0;
  return parts.map((part) => {
    length += part.length;
    return { id: hash.update(part).copy().digest("base64"), tokens: Math.floor((tokens * length) / whole) };
  });
}
