import { serviceAt } from "./catalog/services.ts";
import { byLongestPrefix } from "./catalog.ts";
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
import { ModelFacts } from "./model-facts.ts";
import type { Price } from "./pricing.ts";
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
  readonly #facts: ModelFacts;
  readonly #profile: Profile & { name: string };
  readonly #settings: Settings;
  readonly #quirks: Quirks;
  readonly #wire: WireName;
  readonly #baseUrl: URL;
  readonly #local: boolean;
  readonly #transport: Transport;
  readonly #conversationId = Math.random().toString(36).slice(2);
  #sized: boolean;
  #sizing?: Promise<unknown>;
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
    const id = byLongestPrefix(this.#quirks.aliases ?? {}, named) ?? named;
    this.#facts = new ModelFacts(
      {
        provider: profile.name,
        wire: this.#wire,
        service: serviceAt(given.href) ?? serviceAt(profile.baseUrl),
        local: profile.server ? "server" : this.#local ? "address" : undefined,
        user: settings,
        assumed: profile.models?.find((listed) => listed.id === id),
      },
      { id },
    );
    this.#sized = !this.#facts.worthAsking;
  }

  get info(): ModelInfo {
    return this.#facts.info;
  }

  async ready(signal?: AbortSignal): Promise<void> {
    // A hosted list can be long, and no request waits for what the catalog has already said.
    if (!(this.#profile.keyVariable && this.info.contextWindow)) await this.#sizing;
    if (!this.info.model) {
      const served = this.#choose(await this.list(signal));
      this.#sized ||= served.contextWindow !== undefined;
      this.#facts.learn(served);
    }
    await this.#facts.complete();
  }

  async list(signal?: AbortSignal): Promise<ServedModel[]> {
    const { servedModels } = await import("./discovery.ts");
    const credential = await this.#settings.getCredential?.(signal);
    const models = await servedModels(this.#connection(credential), this.#profile.server, signal).catch((error) => {
      signal?.throwIfAborted();
      throw this.#explain(error, credential);
    });
    const { model } = this.info;
    const named = models.find(({ id }) => id === model || id === `${model}:latest`);
    // A server with one model serves it under any name.
    const served = named ?? (models.length === 1 ? { ...models[0], price: undefined } : undefined);
    if (model && served) this.#facts.learn({ ...served, id: model });
    return models;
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
    this.#sizing = this.list().catch(() => {});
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
      traits: this.#facts.traits,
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
