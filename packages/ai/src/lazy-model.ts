import { isInCatalog } from "./catalog/lookup.ts";
import { CONTRACT_VERSION, type Model, type ModelInfo, type ModelRequest } from "./contract.ts";
import { ModelFacts } from "./model-facts.ts";
import type { ProviderSettings } from "./provider.ts";
import { type Reply, streamReply } from "./reply.ts";
import type { Traits } from "./traits.ts";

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
  const service = isInCatalog(settings.profile) ? settings.profile : undefined;
  const sources = { provider: settings.instance, wire, service, user: settings, assumed: service ? undefined : traits };
  const facts = new ModelFacts(sources, { id: model });
  let loading: ReturnType<typeof load> | undefined;

  /** Requests made at once share one question about a download. After a failure, the next asks again. */
  function loaded(signal?: AbortSignal) {
    loading ??= facts
      .complete()
      .then(() => load(facts.info, signal))
      .catch((error: unknown) => {
        loading = undefined;
        throw error;
      });
    return loading;
  }

  return {
    contract: CONTRACT_VERSION,
    get info() {
      return facts.info;
    },
    ready: async (signal) => void (await loaded(signal)),
    stream: (request) =>
      streamReply(facts, request.signal, async function* (reply) {
        yield* (await loaded(request.signal)).read(request, reply);
      }),
  };
}
