import { serviceAt } from "./catalog/services.ts";
import { type Connection, routeOf } from "./connection.ts";
import {
  CONTRACT_VERSION,
  type Model,
  type ModelInfo,
  type ModelRequest,
  type ServedModel,
  type StreamEvent,
} from "./contract.ts";
import { isLocal, shownUrl } from "./http/address.ts";
import { Transport } from "./http/transport.ts";
import { ModelFacts } from "./model-facts.ts";
import { OptionalFields } from "./optional-fields.ts";
import type { Price } from "./pricing.ts";
import { PROFILES, type Profile, type ProfileName, type Quirks, type WireName } from "./profiles.ts";
import type { Credential, ModelSettings } from "./provider.ts";
import { ProviderError } from "./provider-error.ts";
import { type Reply, streamReply } from "./reply.ts";
import { exchange, OPTIONAL_FIELDS, type Wire } from "./wires/exchange.ts";

const WIRES: Record<WireName, () => Promise<{ wire: Wire }>> = {
  chat: () => import("./wires/chat/wire.ts"),
  responses: () => import("./wires/responses/wire.ts"),
  messages: () => import("./wires/messages/wire.ts"),
};

/** Long enough to load weights and read a large prompt on a CPU. A server that has hung must still be given up. */
const LOCAL_IDLE_MS = 30 * 60_000;

type Settings = ModelSettings & { price?: Price };

/** A model on one of the built-in wires. */
class HttpModel implements Model {
  readonly contract = CONTRACT_VERSION;
  readonly #facts: ModelFacts;
  readonly #profile: Profile & { name: string };
  readonly #settings: Settings;
  readonly #quirks: Quirks;
  readonly #wire: WireName;
  readonly #baseUrl: URL;
  readonly #local: boolean;
  readonly #transport: Transport;
  readonly #optionalFields = new OptionalFields(OPTIONAL_FIELDS);
  readonly #conversationId = Math.random().toString(36).slice(2);
  #sized: boolean;
  #sizing?: Promise<unknown>;
  #reached = false;

  constructor(profile: Profile & { name: string }, settings: Settings) {
    const { model: id, wire, baseUrl, quirks } = routeOf(profile, settings);
    if (wire === "gemini")
      throw new ProviderError(
        "other",
        `${id} is served on Gemini's wire. Use @pi2/provider-google, at ${shownUrl(baseUrl)}.`,
      );
    this.#profile = profile;
    this.#settings = settings;
    this.#quirks = quirks;
    this.#wire = wire;
    this.#baseUrl = baseUrl;
    this.#local = profile.server !== undefined || (!profile.keyVariable && isLocal(baseUrl));
    this.#transport = new Transport(settings.env, settings.idleTimeoutMs ?? (this.#local ? LOCAL_IDLE_MS : undefined));
    this.#facts = new ModelFacts(
      {
        provider: profile.name,
        wire: this.#wire,
        service: serviceAt(baseUrl.href) ?? serviceAt(profile.baseUrl),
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
      const connection = this.#connection(credential, request.conversationId);
      for await (const _ of exchange(wire, request, connection, reply)) yield this.#answered();
      this.#answered();
    } catch (error) {
      // The server has loaded the model to refuse this, and what comes next needs the size.
      if (ProviderError.is(error) && error.kind === "overflow") this.#answered();
      throw this.#explain(error, credential);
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

  #connection(credential: Credential | undefined, conversation?: string): Connection {
    // OpenAI refuses a longer cache key.
    const conversationId = (conversation || this.#conversationId).replace(/[^\w-]/g, "_").slice(-64);
    const { info } = this;
    const quirks = this.#quirks;
    const headers: Record<string, string> = {};
    const key = credential?.key;
    if (key) headers[quirks.keyHeader ?? "authorization"] = quirks.keyHeader ? key : `Bearer ${key}`;
    // Anthropic's SDK now sends only the bearer token, but the services that imitate it still read this.
    if (key && this.#wire === "messages") headers["x-api-key"] = key;
    if (quirks.sessionHeader) headers[quirks.sessionHeader] = conversationId;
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
      optionalFields: this.#optionalFields,
      conversationId,
    };
  }

  #explain(error: unknown, credential: Credential | undefined): unknown {
    if (!ProviderError.is(error)) return error;
    const { message } = error.masking(credential?.key);
    // A local server that has never answered is not worth a retry.
    return error.with(message, error.unreachable && this.#local && !this.#reached ? { retryable: false } : {});
  }
}

export interface ModelOptions extends ModelSettings {
  /** Short for a `getCredential` that always gives this key. */
  apiKey?: string;
  /** In USD a million tokens, in place of the list price. A budget needs one. */
  price?: Price;
}

/** A model of a built-in profile, or of your own. Nothing is loaded or contacted until it is used. */
export function model(profile: ProfileName | (Profile & { name: string }), options: ModelOptions = {}): Model {
  if (typeof options !== "object")
    throw new TypeError('The model\'s id goes in the options: model(profile, { model: "ID" }).');
  // OpenAI's spelling. Ignored, it would send the request and the key to the profile's own address.
  if ("baseURL" in options) throw new TypeError('The option "baseURL" is spelt "baseUrl".');
  const { apiKey, ...settings } = options;
  if (apiKey?.trim()) settings.getCredential = async () => ({ key: apiKey.trim() });
  if (typeof profile !== "string") return new HttpModel(profile, settings);
  if (Object.hasOwn(PROFILES, profile)) return new HttpModel({ name: profile, ...PROFILES[profile] }, settings);
  throw new ProviderError(
    "other",
    `There is no profile "${profile}". Use one of: ${Object.keys(PROFILES).join(", ")}.`,
  );
}
