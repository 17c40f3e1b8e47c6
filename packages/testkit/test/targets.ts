import { model } from "@pi2/ai";
import { PROFILES } from "@pi2/ai/internal";
import { bedrockModel } from "../../provider-bedrock/test/harness.ts";
import { googleModel } from "../../provider-google/test/harness.ts";

/** The strict service of each profile. */
const SERVICES = {
  ...Object.fromEntries(
    "lmstudio ollama llamacpp vllm anthropic openai azure gemini grok deepseek mistral openrouter groq cerebras zai kimi minimax vercel huggingface"
      .split(" ")
      .map((name) => [name, name]),
  ),
  "deepseek-lite": "deepseek",
  "dsv4-b": "deepseek",
  moonshot: "kimi",
  "opencode-zen": "opencode",
  "opencode-go": "opencode",
};

export const bare = (wire, id = "mock") => ({
  wire,
  createModel: (settings) => model({ name: wire, wire, baseUrl: settings.baseUrl }, { model: id, ...settings }),
});

export const profile = (name, id = PROFILES[name].model ?? "mock") => ({
  wire: PROFILES[name].wire,
  service: SERVICES[name],
  createModel: (settings) => model(name, { model: id, ...settings }),
});

export const google = (name, id) => ({
  wire: "gemini",
  service: name === "google" ? "gemini" : "vertex",
  createModel: (settings) => googleModel({ profile: name, model: id, ...settings }),
});

export const bedrock = (id) => ({
  wire: "bedrock",
  service: "bedrock",
  createModel: (settings) => bedrockModel({ model: id, ...settings }),
});
