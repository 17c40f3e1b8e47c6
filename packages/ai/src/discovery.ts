import type { Connection } from "./connection.ts";
import type { ServedModel } from "./contract.ts";
import { isLocal, shownUrl } from "./http/address.ts";
import { readText } from "./http/transport.ts";
import type { Profile } from "./profiles.ts";
import { ProviderError } from "./provider-error.ts";

type Get = <Body>(path: string) => Promise<Body>;
type Probe = (get: Get) => Promise<ServedModel[]>;

interface ListedModel {
  id: string;
  max_model_len?: number;
  context_length?: number;
  meta?: { n_ctx?: number };
}

interface LmStudioModel {
  loaded_instances: { id: string; config?: { context_length?: number } }[];
  type?: string;
  capabilities?: { vision?: boolean };
}

const PROBE_TIMEOUT_MS = 5000;
const MAX_LIST_BYTES = 16 * 1024 * 1024;

/** What each server says of its loaded models on routes of its own, beside the common list. */
const NATIVE_PROBES: Record<NonNullable<Profile["server"]>, Probe[]> = {
  lmstudio: [
    async (get) =>
      (await get<{ models: LmStudioModel[] }>("/api/v1/models")).models
        .filter(({ type }) => type !== "embedding")
        .flatMap(({ loaded_instances, capabilities }) =>
          loaded_instances.map(({ id, config }) => ({
            id,
            contextWindow: config?.context_length,
            images: capabilities?.vision,
          })),
        ),
    async (get) =>
      (await get<{ data: { id: string; loaded_context_length?: number }[] }>("/api/v0/models")).data
        .filter((model) => model.loaded_context_length)
        .map((model) => ({ id: model.id, contextWindow: model.loaded_context_length })),
  ],
  ollama: [
    async (get) =>
      (await get<{ models: { name: string; context_length?: number }[] }>("/api/ps")).models.map((model) => ({
        id: model.name,
        contextWindow: model.context_length,
      })),
  ],
  llamacpp: [
    async (get) => {
      const props = await get<{ default_generation_settings: { n_ctx?: number }; modalities?: { vision?: boolean } }>(
        "/props",
      );
      // It serves one model, under whatever name it is asked for.
      return [{ id: "", contextWindow: props.default_generation_settings.n_ctx, images: props.modalities?.vision }];
    },
  ],
  vllm: [],
};

/** The chat models that a server offers, loaded ones first. */
export async function servedModels(connection: Connection, server: Profile["server"], signal?: AbortSignal) {
  const { baseUrl, headers, transport, info } = connection;
  const root = shownUrl(baseUrl).replace(/\/v1$/, "");
  const get: Get = async (path) => {
    const timeout = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    const url = new URL(root + path + baseUrl.search);
    try {
      const response = await transport.send(url, {
        headers,
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      return JSON.parse(await readText(response, MAX_LIST_BYTES));
    } catch (error) {
      if (timeout.aborted) throw new ProviderError("transient", `${shownUrl(url)} did not answer in time.`);
      throw ProviderError.is(error) ? error : new ProviderError("other", `${shownUrl(url)} did not answer with JSON.`);
    }
  };

  const versioned = info.wire === "messages" || root !== shownUrl(baseUrl);
  const list = await get<{ data?: ListedModel[] | null } | null>(versioned ? "/v1/models" : "/models");
  const listed = (Array.isArray(list?.data) ? list.data : []).map(
    (model): ServedModel => ({
      id: model.id,
      contextWindow: model.max_model_len ?? model.meta?.n_ctx ?? model.context_length,
    }),
  );
  // A bare local address could be any of the servers.
  const unknownLocal = isLocal(baseUrl) && !listed.some((model) => model.contextWindow);
  const probes = server ? NATIVE_PROBES[server] : unknownLocal ? Object.values(NATIVE_PROBES).flat() : [];
  const loaded = await firstAnswer(probes, get);
  const sole = loaded.find((model) => model.id === "");
  const models = sole
    ? listed.map((model) => ({
        ...sole,
        id: model.id,
        contextWindow: sole.contextWindow || model.contextWindow,
        loaded: true,
      }))
    : [
        ...loaded.map((model) => ({ ...model, loaded: true })),
        ...listed.filter(({ id }) => !loaded.some((model) => model.id === id)),
      ];
  return models.filter(({ id }) => typeof id === "string" && !/embed|rerank/i.test(id));
}

async function firstAnswer(probes: Probe[], get: Get): Promise<ServedModel[]> {
  for (const probe of probes) {
    // A missing route and a body of another shape both mean that this is some other server.
    const models = await probe(get).catch(() => undefined);
    if (models) return models;
  }
  return [];
}
