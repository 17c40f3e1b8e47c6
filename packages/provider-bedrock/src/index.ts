import { defineProvider, lazyModel } from "@pi2/ai";
import { bedrockTraits, PROFILE } from "./profile.ts";

export default defineProvider({
  profiles: { bedrock: PROFILE },
  createModel: (settings) =>
    lazyModel(settings, {
      wire: "bedrock",
      model: settings.model ?? PROFILE.model,
      traits: bedrockTraits(settings.model ?? PROFILE.model),
      load: async (info, signal) => ({ read: await (await import("./wire.ts")).converseWire(settings, info, signal) }),
    }),
});
