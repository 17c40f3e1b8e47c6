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
      load: async (info, signal) => ({ read: await (await import("./wire.ts")).geminiWire(settings, info, signal) }),
    });
  },
});
