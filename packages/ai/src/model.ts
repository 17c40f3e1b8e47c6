import { traitsOf } from "./catalog.ts";
import type { Connection } from "./connection.ts";
import {
  CONTRACT_VERSION,
  type Model,
  type ModelInfo,
  type ModelRequest,
  type ServedModel,
  type StreamEvent,
} from "./contract.ts";
import { isLocal, parseBaseUrl, shownUrl } from "./http/address.ts";
import type { Environment } from "./http/proxy.ts";
import { Transport } from "./http/transport.ts";
import type { JsonObject } from "./messages.ts";
import { PROFILES, type Profile, type ProfileName, quirksOfHost, type WireName } from "./profiles.ts";
import { ProviderError } from "./provider-error.ts";
import { type Reply, streamReply } from "./reply.ts";
import { exchange, type Wire } from "./wires/exchange.ts";

export interface ModelOptions {
  /** The model's id. By default the profile's, or else the one that the server has loaded. */
  model?: string;
  apiKey?: string;
  baseUrl?: string;
  contextWindow?: number;
  /** Whether the model takes images, where that is not known or is known wrongly. */
  images?: boolean;
  headers?: Record<string, string>;
  /** Merged into the body of every request. */
  extraBody?: JsonObject;
  /** Where `HTTPS_PROXY` and `NO_PROXY` are read. Pass `process.env` to honour them. */
  env?: Environment;
  /** How long the server may be silent. By default 300 s, and without limit for a local one. */
  idleTimeoutMs?: number;
}

const WIRES: Record<WireName, () => Promise<{ wire: Wire }>> = {
  chat: () => import("./wires/chat/index.ts"),
  messages: () => import("./wires/messages/index.ts"),
};

const HOSTED_IDLE_MS = 300_000;

/** A model of a built-in profile, or of your own. Nothing is loaded or contacted until it is used. */
export function model(profile: ProfileName | (Profile & { name: string }), options: ModelOptions = {}): Model {
  if (typeof profile !== "string") return new HttpModel(profile, options);
  if (Object.hasOwn(PROFILES, profile)) return new HttpModel({ name: profile, ...PROFILES[profile] }, options);
  throw new ProviderError(
    "other",
    `There is no profile "${profile}". Use one of: ${Object.keys(PROFILES).join(", ")}.`,
  );
}

class HttpModel implements Model {
  readonly contract = CONTRACT_VERSION;
  readonly #profile: Profile & { name: string };
  readonly #options: ModelOptions;
  readonly #baseUrl: URL;
  readonly #local: boolean;
  readonly #transport: Transport;
  #served?: ServedModel;
  #sizing?: Promise<void>;
  #reached = false;

  constructor(profile: Profile & { name: string }, options: ModelOptions) {
    this.#profile = profile;
    this.#options = options;
    this.#baseUrl = parseBaseUrl(options.baseUrl ?? profile.baseUrl, profile.wire);
    this.#local = profile.server !== undefined || (!profile.keyVariable && isLocal(this.#baseUrl));
    this.#transport = new Transport(options.env ?? {}, options.idleTimeoutMs ?? (this.#local ? 0 : HOSTED_IDLE_MS));
  }

  get info(): ModelInfo {
    const options = this.#options;
    const id = options.model ?? this.#profile.model ?? this.#served?.id ?? "";
    const traits = traitsOf(id);
    return {
      provider: this.#profile.name,
      wire: this.#profile.wire,
      model: id,
      contextWindow: options.contextWindow ?? this.#served?.contextWindow ?? traits.contextWindow,
      images: options.images ?? this.#served?.images ?? traits.images ?? true,
    };
  }

  async ready(signal?: AbortSignal): Promise<void> {
    await this.#sizing;
    if (this.info.model) return;
    try {
      this.#served = this.#choose(await this.list(signal));
    } catch (error) {
      signal?.throwIfAborted();
      throw this.#explain(error);
    }
  }

  stream(request: ModelRequest): AsyncIterable<StreamEvent> {
    return streamReply(this, request.signal, (reply) => this.#read(request, reply));
  }

  async *#read(request: ModelRequest, reply: Reply): AsyncGenerator<void> {
    try {
      await this.ready(request.signal);
      const { wire } = await WIRES[this.#profile.wire]();
      for await (const _ of exchange(wire, request, this.#connection(), reply)) yield this.#answered();
      this.#answered();
    } catch (error) {
      // DeepSeek will not think on from tool calls that were made without thinking.
      const mustNotThink =
        ProviderError.is(error) && error.status === 400 && error.message.includes("must be passed back");
      if (!mustNotThink || request.reasoning === "off") throw this.#explain(error);
      yield* this.#read({ ...request, reasoning: "off" }, reply);
    }
  }

  /** A server knows the context size only of a loaded model, and asking now delays no request. */
  #answered(): void {
    this.#reached = true;
    if (this.#sizing || this.#profile.keyVariable || this.#options.contextWindow || this.#served?.contextWindow) return;
    const { model } = this.info;
    this.#sizing = this.list().then(
      (models) => {
        const named = models.find(({ id }) => id === model || id === `${model}:latest`);
        const served = named ?? (models.length === 1 ? models[0] : undefined);
        if (served) this.#served = { ...served, id: model };
      },
      () => {},
    );
  }

  async list(signal?: AbortSignal): Promise<ServedModel[]> {
    const { servedModels } = await import("./discovery.ts");
    return servedModels(this.#connection(), this.#profile.server, signal);
  }

  #choose(models: ServedModel[]): ServedModel {
    const [first] = models;
    const address = shownUrl(this.#baseUrl);
    if (!first) throw new ProviderError("other", `${address} has no chat model. Load one there, or name one.`);
    // A hosted list is in no useful order, and its models differ in price.
    if (this.#local || models.length === 1) return first;
    const some = models.slice(0, 5).map(({ id }) => id);
    throw new ProviderError("other", `${address} has ${models.length} models, such as ${some.join(", ")}. Name one.`);
  }

  #connection(): Connection {
    const { info } = this;
    const { extraBody } = this.#options;
    const key = this.#options.apiKey?.trim();
    const headers: Record<string, string> = {};
    if (key) headers.authorization = `Bearer ${key}`;
    // Anthropic's SDK now sends only the bearer token, but the services that imitate it still read this.
    if (key && info.wire === "messages") headers["x-api-key"] = key;
    for (const [name, value] of Object.entries(this.#options.headers ?? {})) headers[name.toLowerCase()] = value;
    const quirks = this.#profile.quirks ?? quirksOfHost(this.#baseUrl.hostname);
    return {
      info,
      traits: traitsOf(info.model),
      quirks,
      baseUrl: this.#baseUrl,
      headers,
      extraBody,
      transport: this.#transport,
    };
  }

  #explain(error: unknown): unknown {
    if (!ProviderError.is(error)) return error;
    const key = this.#options.apiKey?.trim();
    // Some services quote a key that they refuse.
    const message = key && key.length >= 8 ? error.message.replaceAll(key, "[key]") : error.message;
    // A local server that was never up is not about to come back.
    return error.with(message, error.unreachable && this.#local && !this.#reached ? { retryable: false } : {});
  }
}
