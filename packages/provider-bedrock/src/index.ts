import { defineProvider, lazyModel } from "@pi2/ai";
import { bedrockTraits, PROFILE } from "./profile.ts";

export default defineProvider({
  profiles: { bedrock: PROFILE },
  createModel: (settings) =>
    lazyModel(settings, {
      wire: "bedrock",
      model: settings.model ?? PROFILE.model,
      traits: bedrockTraits(settings.model ?? PROFILE.model),
      async load(info, signal) {
        const [{ ConverseWire }, { loadSdk }] = await Promise.all([import("./wire.ts"), import("./sdk.ts")]);
        return new ConverseWire(await loadSdk(settings.host, signal), settings, info);
      },
    }),
});
