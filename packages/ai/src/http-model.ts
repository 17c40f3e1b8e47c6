import { byLongestPrefix, traitsOf } from "./catalog.ts";
import type { Connection } from "./connection.ts";
import {
  CONTRACT_VERSION,
  type Model,
  type ModelInfo,
  type ModelRequest,
  type ServedModel,
  type StreamEvent,
} from "./contract.ts";
import { fillVariables, isLocal, parseBaseUrl, shownUrl } from "./http/address.ts";
import { Transport } from "./http/transport.ts";
import { FREE, listPrice, type Price } from "./pricing.ts";
import { type Profile, type Quirks, quirksOfHost, type WireName } from "./profiles.ts";
import type { Credential, ModelSettings } from "./provider.ts";
import { ProviderError } from "./provider-error.ts";
import { type Reply, streamReply } from "./reply.ts";
import { exchange, type Wire } from "./wires/exchange.ts";

const WIRES: Record<WireName, () => Promise<{ wire: Wire }>> = {
  chat: () => import("./wires/chat/index.ts"),
  responses: () => import("./wires/responses/index.ts"),
  messages: () => import("./wires/messages/index.ts"),
};

type Settings = ModelSettings & { price?: Price };

/** A model on one of the built-in wires. */
export class HttpModel implements Model {
  readonly contract = CONTRACT_VERSION;
  info: ModelInfo;
  readonly #profile: Profile & { name: string };
  readonly #settings: Settings;
  readonly #quirks: Quirks;
  readonly #wire: WireName;
  readonly #baseUrl: URL;
  readonly #local: boolean;
  readonly #transport: Transport;
  readonly #conversationId = Math.random().toString(36).slice(2);
  #sized: boolean;
  #sizing?: Promise<void>;
  #reached = false;

  constructor(profile: Profile & { name: string }, settings: Settings) {
    const { env = {} } = settings;
    const given = parseBaseUrl(settings.baseUrl ?? fillVariables(profile.baseUrl, env), profile.wire);
    this.#profile = profile;
    this.#settings = settings;
    this.#quirks = profile.quirks ?? quirksOfHost(given.hostname);
    const named = settings.model ?? profile.model ?? "";
    const route = byLongestPrefix(this.#quirks.routes ?? {}, named);
    this.#wire = route?.wire ?? profile.wire;
    this.#baseUrl = route ? parseBaseUrl(given.href.replace("/openai/v1", route.path), route.wire) : given;
    this.#local = profile.server !== undefined || (!profile.keyVariable && isLocal(given));
    this.#transport = new Transport(env, settings.idleTimeoutMs ?? (this.#local ? 0 : undefined));
    this.info = this.#describe({ id: byLongestPrefix(this.#quirks.aliases ?? {}, named) ?? named });
    // A named service with a model that we know has nothing to add.
    this.#sized = Boolean(settings.contextWindow || (profile.keyVariable && this.info.contextWindow));
  }

  async ready(signal?: AbortSignal): Promise<void> {
    await this.#sizing;
    if (this.info.model) return;
    const served = this.#choose(await this.list(signal));
    this.#sized ||= served.contextWindow !== undefined;
    this.info = this.#describe(served);
  }

  async list(signal?: AbortSignal): Promise<ServedModel[]> {
    const { servedModels } = await import("./discovery.ts");
    const credential = await this.#settings.getCredential?.(signal);
    return servedModels(this.#connection(credential), this.#profile.server, signal).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw this.#explain(error, credential);
    });
  }

  stream(request: ModelRequest): AsyncIterable<StreamEvent> {
    return streamReply(this, request.signal, (reply) => this.#read(request, reply));
  }

  async *#read(request: ModelRequest, reply: Reply): AsyncGenerator<void> {
    await this.ready(request.signal);
    const credential = await this.#settings.getCredential?.(request.signal);
    try {
      const { wire } = await WIRES[this.#wire]();
      for await (const _ of exchange(wire, request, this.#connection(credential), reply)) yield this.#answered();
      this.#answered();
    } catch (error) {
      const status = ProviderError.is(error) ? error.status : undefined;
      // The server has loaded the model to refuse this, and what comes next needs the size.
      if (ProviderError.is(error) && error.kind === "overflow") this.#answered();
      // DeepSeek will not think on from tool calls that were made without thinking.
      const mustNotThink = status === 400 && String(error).includes("must be passed back");
      if (!mustNotThink || request.reasoning === "off") throw this.#explain(error, credential);
      yield* this.#read({ ...request, reasoning: "off" }, reply);
    }
  }

  /** A server knows the context size only of a loaded model, and asking now delays no request. */
  #answered(): void {
    this.#reached = true;
    if (this.#sized) return;
    this.#sized = true;
    const { model } = this.info;
    this.#sizing = this.list().then(
      (models) => {
        const named = models.find(({ id }) => id === model || id === `${model}:latest`);
        const served = named ?? (models.length === 1 ? models[0] : undefined);
        if (served) this.info = this.#describe({ ...served, id: model });
      },
      () => {},
    );
  }

  #describe(served: ServedModel): ModelInfo {
    const { contextWindow, images, price } = this.#settings;
    const listed = this.#profile.models?.find(({ id }) => id === served.id);
    const traits = traitsOf(served.id);
    return {
      provider: this.#profile.name,
      wire: this.#wire,
      model: served.id,
      contextWindow: contextWindow ?? served.contextWindow ?? listed?.contextWindow ?? traits.contextWindow,
      images: images ?? served.images ?? listed?.images ?? traits.images ?? true,
      // A bare local address that serves a priced model is a gateway to it.
      price: price ?? (this.#profile.server ? FREE : (listPrice(served.id) ?? (this.#local ? FREE : undefined))),
    };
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

  #connection(credential: Credential | undefined): Connection {
    const { info } = this;
    const quirks = this.#quirks;
    const headers: Record<string, string> = {};
    const key = credential?.key;
    if (key) headers[quirks.keyHeader ?? "authorization"] = quirks.keyHeader ? key : `Bearer ${key}`;
    // Anthropic's SDK now sends only the bearer token, but the services that imitate it still read this.
    if (key && this.#wire === "messages") headers["x-api-key"] = key;
    if (quirks.sessionHeader) headers[quirks.sessionHeader] = this.#conversationId;
    for (const [name, value] of Object.entries(this.#settings.headers ?? {})) headers[name.toLowerCase()] = value;
    return {
      info,
      traits: traitsOf(info.model),
      quirks,
      baseUrl: this.#baseUrl,
      headers,
      extraBody: this.#settings.extraBody,
      subscription: quirks.signInIsPlan === true && credential?.oauth !== undefined,
      transport: this.#transport,
    };
  }

  #explain(error: unknown, credential: Credential | undefined): unknown {
    if (!ProviderError.is(error)) return error;
    const { message } = error.masking(credential?.key);
    // A local server that was never up is not about to come back.
    return error.with(message, error.unreachable && this.#local && !this.#reached ? { retryable: false } : {});
  }
}
