import { messageOf } from "@pi2/agent-core/internal";
import {
  CONTRACT_VERSION,
  type Model,
  type ModelInfo,
  type Provider,
  ProviderError,
  type ProviderSettings,
  untilAborted,
} from "@pi2/ai";
import { checkedModel } from "./provider-check.ts";

/** Stands in for a model whose provider takes time to load. Until it is first used, `info` is what `expected` says. */
export function lazyModel(load: () => Promise<Provider>, settings: ProviderSettings, expected: ModelInfo): Model {
  let model: Model | undefined;

  async function loaded(signal?: AbortSignal): Promise<Model> {
    try {
      if (model) return model;
      const provider = await untilAborted(load(), signal);
      model ??= checkedModel(provider, settings);
      return model;
    } catch (error) {
      signal?.throwIfAborted();
      throw ProviderError.is(error) ? error : new ProviderError("other", messageOf(error));
    }
  }

  return {
    contract: CONTRACT_VERSION,
    get info() {
      return model?.info ?? expected;
    },
    ready: async (signal) => (await loaded(signal)).ready?.(signal),
    async list(signal) {
      const real = await loaded(signal);
      return real.list?.(signal) ?? [{ id: real.info.model }];
    },
    async *stream(request) {
      const real = await loaded(request.signal).catch((error: ProviderError) => error);
      request.signal?.throwIfAborted();
      if (ProviderError.is(real)) yield { type: "error", error: real };
      else yield* real.stream(request);
    },
    dispose: async () => model?.dispose?.(),
  };
}
