import type { Connection } from "./connection.ts";
import type { ServedModel } from "./contract.ts";
import { jsonNestsDeeperThan, MAX_DEPTH } from "./depth.ts";
import { isLocal, shownUrl } from "./http/address.ts";
import { readText } from "./http/transport.ts";
import { listedModel, sizeAmong } from "./listed-model.ts";
import { isJsonObject, type Json, type JsonObject } from "./messages.ts";
import type { Profile } from "./profiles.ts";
import { ProviderError } from "./provider-error.ts";

type Get = <Body>(path: string, query?: Record<string, string>) => Promise<Body>;
type Probe = (get: Get) => Promise<ServedModel[]>;

/** Anthropic's list comes in pages, a ChatGPT plan's is under `models`, and some gateways send the bare array. */
type Page = { data?: Json; models?: Json; has_more?: boolean; last_id?: string } | Json[] | null;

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
  // It serves one model, under whatever name it is asked for.
  llamacpp: [async (get) => [{ id: "", ...(await llamacppProps(get)) }]],
  vllm: [],
};

/** The chat models that a server offers, loaded ones first. */
export async function servedModels(connection: Connection, server: Profile["server"], signal?: AbortSignal) {
  const { baseUrl, transport, info } = connection;
  // Anthropic refuses any request that names no version.
  const headers = { ...(info.wire === "messages" && { "anthropic-version": "2023-06-01" }), ...connection.headers };
  const root = shownUrl(baseUrl).replace(connection.quirks.listsAtRoot ? /\/(v1|anthropic)$/ : /\/v1$/, "");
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
  const entries = await commonList(get, versioned ? "/v1/models" : "/models");
  const listed = entries.flatMap((entry) => listedModel(entry, info.model));
  if (connection.quirks.gemini) for (const model of listed) model.id = model.id.replace(/^models\//, "");
  // A bare local address could be any of the servers.
  const unknownLocal = isLocal(baseUrl) && !listed.some((model) => model.contextWindow);
  const probes = server ? NATIVE_PROBES[server] : unknownLocal ? Object.values(NATIVE_PROBES).flat() : [];
  const models = entries.some(routerState)
    ? await routerModels(entries, get)
    : loadedFirst(await firstAnswer(probes, get), listed);
  return models
    .filter(({ id }) => typeof id === "string" && !/embed|rerank/i.test(id))
    .map((model) => ({ ...model, contextWindow: sizeAmong(model.contextWindow) }));
}

function loadedFirst(loaded: ServedModel[], listed: ServedModel[]): ServedModel[] {
  const sole = loaded.find((model) => model.id === "");
  if (sole)
    return listed.map(({ id, contextWindow }) => ({
      ...sole,
      id,
      contextWindow: sole.contextWindow || contextWindow,
      loaded: true,
    }));
  return [
    ...loaded.map((model) => ({ ...model, loaded: true })),
    ...listed.filter(({ id }) => !loaded.some((model) => model.id === id)),
  ];
}

async function commonList(get: Get, path: string): Promise<JsonObject[]> {
  const models: JsonObject[] = [];
  let query: Record<string, string> | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const body = await get<Page>(path, query);
    const page = Array.isArray(body) ? { data: body } : { ...body };
    const entries = [page.data, page.models].find((list) => Array.isArray(list)) ?? [];
    if (models.length + entries.length > MAX_MODELS) break;
    models.push(...entries.filter(isJsonObject));
    if (!page.has_more || !page.last_id || page.last_id === query?.after_id) return models;
    query = { limit: "1000", after_id: page.last_id };
  }
  throw new ProviderError("other", `The server lists over ${MAX_MODELS} models, or over ${MAX_PAGES} pages of them.`);
}

/** llama.cpp's router lists all that it could load. Asked about one of those, it would load it, so it is told not to. */
async function routerModels(entries: JsonObject[], get: Get): Promise<ServedModel[]> {
  const among = (...states: string[]) =>
    entries.filter((entry) => states.includes(String(routerState(entry)))).flatMap((entry) => listedModel(entry, ""));
  const models: ServedModel[] = [];
  for (const model of among("loaded")) {
    const props = await llamacppProps(get, { model: model.id, autoload: "false" }).catch(() => undefined);
    models.push({ ...model, ...props, loaded: true });
  }
  const awake = [...models, ...among("loading", "sleeping")];
  return [
    ...awake,
    ...entries.flatMap((entry) => (awake.some(({ id }) => id === entry.id) ? [] : listedModel(entry, ""))),
  ];
}

const routerState = ({ status }: JsonObject) => (isJsonObject(status) ? status.value : undefined);

async function llamacppProps(get: Get, query?: Record<string, string>): Promise<Omit<ServedModel, "id">> {
  type Props = { default_generation_settings: { n_ctx?: number }; modalities?: { vision?: boolean } };
  const props = await get<Props>("/props", query);
  return { contextWindow: props.default_generation_settings.n_ctx, images: props.modalities?.vision };
}

async function firstAnswer(probes: Probe[], get: Get): Promise<ServedModel[]> {
  for (const probe of probes) {
    // A missing route and a body of another shape both mean that this is some other server.
    const models = await probe(get).catch(() => undefined);
    if (models) return models;
  }
  return [];
}
