import type { Connection } from "./connection.ts";
import type { ServedModel } from "./contract.ts";
import { jsonNestsDeeperThan, MAX_DEPTH } from "./depth.ts";
import { isLocal, shownUrl } from "./http/address.ts";
import { readText } from "./http/transport.ts";
import type { Profile } from "./profiles.ts";
import { ProviderError } from "./provider-error.ts";

type Get = <Body>(path: string, query?: Record<string, string>) => Promise<Body>;
type Probe = (get: Get) => Promise<ServedModel[]>;

interface ListedModel {
  id: string;
  max_model_len?: number;
  context_length?: number;
  context_window?: number;
  max_context_length?: number;
  max_input_tokens?: number;
  meta?: { n_ctx?: number };
}

/** Anthropic's list comes in pages, and some gateways send the bare array. */
type Page = { data?: ListedModel[] | null; has_more?: boolean; last_id?: string } | ListedModel[] | null;

interface LmStudioModel {
  loaded_instances: { id: string; config?: { context_length?: number } }[];
  type?: string;
  capabilities?: { vision?: boolean };
}

const PROBE_TIMEOUT_MS = 5000;
const MAX_LIST_BYTES = 16 * 1024 * 1024;
const MAX_MODELS = 10_000;
const MAX_PAGES = 100;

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
  const { baseUrl, transport, info } = connection;
  // Anthropic refuses any request that names no version.
  const headers = { ...(info.wire === "messages" && { "anthropic-version": "2023-06-01" }), ...connection.headers };
  const root = shownUrl(baseUrl).replace(/\/v1$/, "");
  const get: Get = async (path, query = {}) => {
    const timeout = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    const url = new URL(root + path + baseUrl.search);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    try {
      const response = await transport.send(url, {
        headers,
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      const text = await readText(response, MAX_LIST_BYTES);
      if (text.length > MAX_LIST_BYTES) throw new ProviderError("other", `${shownUrl(url)} sent a list of over 16 MB.`);
      if (jsonNestsDeeperThan(MAX_DEPTH, text))
        throw new ProviderError(
          "other",
          `${shownUrl(url)} sent a list that is nested more than ${MAX_DEPTH} levels deep.`,
        );
      return JSON.parse(text);
    } catch (error) {
      if (timeout.aborted) throw new ProviderError("transient", `${shownUrl(url)} did not answer in time.`);
      throw ProviderError.is(error) ? error : new ProviderError("other", `${shownUrl(url)} did not answer with JSON.`);
    }
  };

  const versioned = info.wire === "messages" || root !== shownUrl(baseUrl);
  const listed = await commonList(get, versioned ? "/v1/models" : "/models");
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
  return models
    .filter(({ id }) => typeof id === "string" && !/embed|rerank/i.test(id))
    .map((model) => ({ ...model, contextWindow: sizeAmong(model.contextWindow) }));
}

async function commonList(get: Get, path: string): Promise<ServedModel[]> {
  const models: ServedModel[] = [];
  let query: Record<string, string> | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const body = await get<Page>(path, query);
    const page = Array.isArray(body) ? { data: body } : { ...body };
    const entries = Array.isArray(page.data) ? page.data : [];
    if (models.length + entries.length > MAX_MODELS) break;
    for (const model of entries) if (model) models.push({ id: model.id, contextWindow: listedWindow(model) });
    if (!page.has_more || !page.last_id || page.last_id === query?.after_id) return models;
    query = { limit: "1000", after_id: page.last_id };
  }
  throw new ProviderError("other", `The server lists over ${MAX_MODELS} models, or over ${MAX_PAGES} pages of them.`);
}

/** As vLLM, llama.cpp, OpenRouter, Groq, Mistral and Anthropic name it. */
function listedWindow(model: ListedModel): number | undefined {
  const { max_model_len, meta, context_length, context_window, max_context_length, max_input_tokens } = model;
  return sizeAmong(max_model_len, meta?.n_ctx, context_length, context_window, max_context_length, max_input_tokens);
}

function sizeAmong(...sizes: (number | undefined)[]): number | undefined {
  return sizes.find((size) => Number.isSafeInteger(size) && Number(size) > 0);
}

async function firstAnswer(probes: Probe[], get: Get): Promise<ServedModel[]> {
  for (const probe of probes) {
    // A missing route and a body of another shape both mean that this is some other server.
    const models = await probe(get).catch(() => undefined);
    if (models) return models;
  }
  return [];
}
