import {
  CONTRACT_VERSION,
  type Model,
  type ModelInfo,
  type ModelRequest,
  type ProviderSettings,
  type Reply,
  type StreamEvent,
  streamReply,
  traitsOf,
} from "@pi2/ai";
import { DEFAULT_MODEL } from "./profiles.ts";
import type { GeminiWire } from "./wire.ts";

/** All that is loaded before the model is used. */
export class GoogleModel implements Model {
  readonly contract = CONTRACT_VERSION;
  readonly info: ModelInfo;
  readonly #settings: ProviderSettings;
  #wire?: Promise<GeminiWire>;

  constructor(settings: ProviderSettings) {
    const { instance, model = DEFAULT_MODEL } = settings;
    const traits = traitsOf(model);
    this.#settings = settings;
    this.info = {
      provider: instance,
      wire: "gemini",
      model,
      contextWindow: settings.contextWindow ?? traits.contextWindow,
      images: settings.images ?? traits.images ?? true,
    };
  }

  async ready(signal?: AbortSignal): Promise<void> {
    await this.#load(signal);
  }

  stream(request: ModelRequest): AsyncIterable<StreamEvent> {
    return streamReply(this, request.signal, (reply) => this.#read(request, reply));
  }

  async *#read(request: ModelRequest, reply: Reply): AsyncGenerator<void> {
    yield* (await this.#load(request.signal)).read(request, reply);
  }

  /** Requests made at once share one question about the download. After a failure, the next asks again. */
  #load(signal?: AbortSignal): Promise<GeminiWire> {
    this.#wire ??= Promise.all([import("./wire.ts"), import("./sdk.ts")])
      .then(async ([{ GeminiWire }, { loadSdk }]) => {
        return new GeminiWire(await loadSdk(this.#settings.host, signal), this.#settings, this.info);
      })
      .catch((error: unknown) => {
        this.#wire = undefined;
        throw error;
      });
    return this.#wire;
  }
}
