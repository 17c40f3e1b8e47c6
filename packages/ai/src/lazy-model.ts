import type { Traits } from "./catalog.ts";
import { CONTRACT_VERSION, type Model, type ModelInfo, type ModelRequest } from "./contract.ts";
import type { ProviderSettings } from "./provider.ts";
import { type Reply, streamReply } from "./reply.ts";

export interface LazyModelOptions {
  wire: string;
  model: string;
  /** The user's settings beat these. */
  traits: Pick<Traits, "contextWindow" | "images">;
  /** Imports the code and the SDK that make requests. `read` is as for `streamReply`. */
  load(
    info: ModelInfo,
    signal?: AbortSignal,
  ): Promise<{ read(request: ModelRequest, reply: Reply): AsyncIterable<void> }>;
}

/** A model for a provider package, which costs nothing until it is used. */
export function lazyModel(settings: ProviderSettings, { wire, model, traits, load }: LazyModelOptions): Model {
  const contextWindow = settings.contextWindow ?? traits.contextWindow;
  const info = {
    provider: settings.instance,
    wire,
    model,
    contextWindow,
    images: settings.images ?? traits.images ?? true,
  };
  let loading: ReturnType<typeof load> | undefined;

  /** Requests made at once share one question about a download. After a failure, the next asks again. */
  function loaded(signal?: AbortSignal) {
    loading ??= load(info, signal).catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return loading;
  }

  return {
    contract: CONTRACT_VERSION,
    info,
    ready: async (signal) => void (await loaded(signal)),
    stream: (request) =>
      streamReply({ info }, request.signal, async function* (reply) {
        yield* (await loaded(request.signal)).read(request, reply);
      }),
  };
}
