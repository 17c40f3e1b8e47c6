import type { Json } from "./json.ts";
import type { Service } from "./services.ts";

export interface Listing {
  model: string;
  contextWindow?: number;
  loaded: boolean;
  query: URLSearchParams;
}

// Local servers show the trained size beside the loaded one, and a client must not mistake the two.
const TRAINED_SIZE = 262_144;
const DEFAULT_SIZE = 4096;

type Routes = Record<string, (listing: Required<Listing>) => Json | undefined>;

const list = (id: string, more: Json = {}) => ({
  object: "list",
  data: [{ id, object: "model", created: 1_700_000_000, owned_by: "testkit", ...more }],
});

const LOCAL_ROUTES: Partial<Record<Service, Routes>> = {
  lmstudio: {
    "/v1/models": ({ model }) => list(model),
    "/api/v1/models": ({ model, contextWindow, loaded }) => ({
      models: [
        {
          type: "llm",
          key: model,
          max_context_length: TRAINED_SIZE,
          loaded_instances: loaded ? [{ id: model, config: { context_length: contextWindow } }] : [],
        },
      ],
    }),
    "/api/v0/models": ({ model, contextWindow, loaded }) =>
      list(model, {
        type: "llm",
        state: loaded ? "loaded" : "not-loaded",
        max_context_length: TRAINED_SIZE,
        loaded_context_length: loaded ? contextWindow : undefined,
      }),
  },
  ollama: {
    "/v1/models": ({ model }) => list(model),
    "/api/tags": ({ model }) => ({ models: [{ name: model, model }] }),
    "/api/show": () => ({ model_info: { "general.architecture": "llama", "llama.context_length": TRAINED_SIZE } }),
    "/api/ps": ({ model, contextWindow, loaded }) => ({
      models: loaded ? [{ name: model, model, context_length: contextWindow }] : [],
    }),
  },
  llamacpp: {
    "/v1/models": ({ model, contextWindow }) =>
      list(model, { meta: { n_ctx: contextWindow, n_ctx_train: TRAINED_SIZE } }),
    "/props": ({ model, contextWindow }) => ({
      model_alias: model,
      default_generation_settings: { n_ctx: contextWindow },
    }),
  },
  // ggml-org/llama.cpp, tools/server/server-models.cpp
  "llamacpp-router": {
    "/v1/models": ({ model, loaded }) => ({
      data: [
        ...(loaded ? [{ id: "another-model", status: { value: "unloaded" } }] : []),
        { id: model, status: { value: loaded ? "loaded" : "unloaded" } },
      ],
    }),
    "/props": ({ model, contextWindow, loaded, query }) => {
      if (!query.has("model")) return { role: "router", default_generation_settings: { n_ctx: 0 } };
      return loaded && query.get("model") === model
        ? { default_generation_settings: { n_ctx: contextWindow } }
        : undefined;
    },
  },
  vllm: { "/v1/models": ({ model, contextWindow }) => list(model, { max_model_len: contextWindow }) },
};

/** Each that states a price says 2 and 10 USD a million tokens, and where it can, 0.2 from the cache and more above 200,000. */
const HOSTED_LISTS: Partial<Record<Service, (listing: Listing) => Json>> = {
  // developers.openai.com/siwc/token-sharing-open-source/models-and-inference
  chatgpt: ({ model }) => ({
    models: [
      { slug: model, display_name: model, visibility: "list" },
      { slug: "an-internal-model", visibility: "hide" },
    ],
  }),
  gemini: ({ model }) => list(`models/${model}`),
  // USD a token, as text: @earendil-works/pi-ai 1.11, providers/openrouter-api.js.
  openrouter: ({ model, contextWindow }) =>
    list(model, {
      context_length: contextWindow,
      pricing: {
        prompt: "0.000002",
        completion: "0.00001",
        input_cache_read: "0.0000002",
        overrides: [{ min_prompt_tokens: 200_000, prompt: "0.000004", completion: "0.000015" }],
      },
    }),
  // Likewise, with tiers whose `min` is inclusive.
  vercel: ({ model, contextWindow }) =>
    list(model, {
      type: "language",
      context_window: contextWindow,
      pricing: {
        input: "0.000002",
        output: "0.00001",
        input_cache_read: "0.0000002",
        input_tiers: [
          { cost: "0.000002", min: 0, max: 200_001 },
          { cost: "0.000004", min: 200_001 },
        ],
        output_tiers: [
          { cost: "0.00001", min: 0, max: 200_001 },
          { cost: "0.000015", min: 200_001 },
        ],
      },
    }),
  // USD a million tokens, for each host that the router may pick.
  huggingface: ({ model, contextWindow }) =>
    list(model, {
      providers: [
        { provider: "cheap", status: "live", context_length: contextWindow, pricing: { input: 1, output: 4 } },
        { provider: "dear", status: "live", context_length: 2_000_000, pricing: { input: 2, output: 10 } },
        { provider: "down", status: "error", context_length: 1000, pricing: { input: 9, output: 90 } },
      ],
    }),
};

/** The answer to a discovery request, if the service has that route. */
export function discover(service: Service, path: string, listing: Listing): Json | undefined {
  const routes = LOCAL_ROUTES[service];
  if (routes) return routes[path]?.({ ...listing, contextWindow: listing.contextWindow ?? DEFAULT_SIZE });
  if (!path.endsWith("/models")) return undefined;
  // DeepSeek lists its models only beside its Chat wire.
  if (service === "deepseek" && path.startsWith("/anthropic/")) return undefined;
  if (service !== "generic") return HOSTED_LISTS[service]?.(listing) ?? list(listing.model);
  const isLmStudioRoute = /^\/api\/v[01]\/models$/.test(path);
  return isLmStudioRoute ? undefined : list(listing.model, { max_model_len: listing.contextWindow });
}
