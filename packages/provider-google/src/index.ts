import { defineProvider, lazyModel, traitsOf } from "@pi2/ai";
import { DEFAULT_MODEL, PROFILES } from "./profiles.ts";

export default defineProvider({
  profiles: PROFILES,
  createModel(settings) {
    const { model = DEFAULT_MODEL } = settings;
    return lazyModel(settings, {
      wire: "gemini",
      model,
      traits: traitsOf(model),
      async load(info, signal) {
        const [{ GeminiWire }, { loadSdk }] = await Promise.all([import("./wire.ts"), import("./sdk.ts")]);
        return new GeminiWire(await loadSdk(settings.host, signal), settings, info);
      },
    });
  },
});
