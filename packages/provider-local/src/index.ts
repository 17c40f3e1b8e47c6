import { defineProvider } from "@pi2/ai";
import { LocalModel } from "./local-model.ts";
import { DEFAULT_MODEL } from "./weights/default-model.ts";

export default defineProvider({
  // The token is Hugging Face's, and only gated and private models need it.
  profiles: { local: { model: DEFAULT_MODEL, keyVariable: "HF_TOKEN", keyOptional: true } },
  createModel: (settings) => new LocalModel(settings),
});
