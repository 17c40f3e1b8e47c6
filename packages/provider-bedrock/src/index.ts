import { defineProvider } from "@pi2/ai";
import { BedrockModel } from "./model.ts";
import { PROFILE } from "./profile.ts";

export default defineProvider({
  profiles: { bedrock: PROFILE },
  createModel: (settings) => new BedrockModel(settings),
});
