import { defineProvider, FREE, type Model, type ModelInfo } from "@pi2/ai";

/** `pod[NAME]`. It is part of every start, so all but this description loads when a pod's model is first used. */
export const podProvider = defineProvider({
  profiles: { pod: { setUp: "pi2 pods start MODEL --name NAME" } },
  createModel(settings): Model {
    const { instance: provider, model = "", contextWindow, images = false } = settings;
    const assumed: ModelInfo = { provider, wire: "chat", model, contextWindow, images, price: FREE };
    let loaded: import("./pod-model.ts").PodModel | undefined;
    async function load() {
      const { PodModel } = await import("./pod-model.ts");
      loaded ??= new PodModel(settings);
      return loaded;
    }
    return {
      contract: podProvider.contract,
      get info() {
        return loaded?.info ?? assumed;
      },
      ready: async (signal) => (await load()).ready(signal),
      list: async () => (await load()).list(),
      async *stream(request) {
        yield* (await load()).stream(request);
      },
      dispose: async () => loaded?.dispose(),
    };
  },
});
