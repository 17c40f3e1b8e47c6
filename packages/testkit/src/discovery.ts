import type { Json } from "./json.ts";
import type { Service } from "./services.ts";

export interface Listing {
  model: string;
  contextWindow?: number;
  loaded: boolean;
}

// Local servers show the trained size beside the loaded one, and a client must not mistake the two.
const TRAINED_SIZE = 262_144;
const DEFAULT_SIZE = 4096;

type Routes = Record<string, (listing: Required<Listing>) => Json>;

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
  vllm: { "/v1/models": ({ model, contextWindow }) => list(model, { max_model_len: contextWindow }) },
};

/** The answer to a discovery request, if the service has that route. */
export function discover(service: Service, path: string, listing: Listing): Json | undefined {
  const routes = LOCAL_ROUTES[service];
  if (routes) return routes[path]?.({ ...listing, contextWindow: listing.contextWindow ?? DEFAULT_SIZE });
  if (!path.endsWith("/models")) return undefined;
  if (service !== "generic") return list(listing.model);
  const isLmStudioRoute = /^\/api\/v[01]\/models$/.test(path);
  return isLmStudioRoute ? undefined : list(listing.model, { max_model_len: listing.contextWindow });
}
