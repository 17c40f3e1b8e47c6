import { defineProvider, model, type Profile } from "@pi2/ai";
import { signIn } from "./sign-in.js";

const acme: Profile = {
  wire: "chat",
  baseUrl: "https://api.acme.example/v1",
  keyVariable: "ACME_API_KEY",
  model: "acme-large",
  models: [
    { id: "acme-large", contextWindow: 256_000 },
    { id: "acme-small", contextWindow: 64_000, images: false },
  ],
  oauth: signIn,
};

export default defineProvider({
  profiles: { acme },
  prices: {
    "acme-large": { input: 3, output: 12, cacheRead: 0.3 },
    "acme-small": { input: 0.2, output: 0.8 },
  },
  // The settings hold the user's choices and the way to their key, so all of them are passed on.
  createModel: (settings) => model({ ...acme, name: settings.instance }, settings),
});
