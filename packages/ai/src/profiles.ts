import type { Reasoning } from "./contract.ts";
import type { OAuth } from "./oauth/contract.ts";
import type { ProviderProfile } from "./provider.ts";

export const WIRE_NAMES = ["chat", "responses", "messages"] as const;
export type WireName = (typeof WIRE_NAMES)[number];

/** The ways in which a service departs from its wire. */
export interface Quirks {
  /** How thinking is switched, where that is not the wire's own field. */
  thinking?: "deepseek" | "switch" | "openrouter" | "template";
  /** The levels to assume for a model that is not in the catalog. */
  efforts?: readonly Reasoning[];
  /** With thinking on, every assistant message must carry thinking, if only an empty one. */
  alwaysReplayThinking?: boolean;
  /** @internal Calls need Gemini's thought signatures, and schemas its OpenAPI subset. */
  gemini?: boolean;
  /** @internal Call ids are nine alphanumerics, an assistant message parts tool results from the user, and no field is spare. */
  mistral?: boolean;
  /** `completion_tokens` leaves out the reasoning tokens. */
  reasoningCountedApart?: boolean;
  /** @internal A prompt that is too long can come back as a stream with nothing in it. */
  emptyStreamIsOverflow?: boolean;
  /** @internal A call's arguments stream only on request. */
  toolStream?: boolean;
  /** @internal A sign-in draws on a ChatGPT plan, which takes a narrower request than a key does. */
  signInIsPlan?: boolean;
  /** The header for the key, in place of a bearer token. */
  keyHeader?: string;
  /** A header that must be the same for all requests of a conversation. */
  sessionHeader?: string;
  /** @internal By prefix, the model that it really serves for a name. */
  aliases?: Record<string, string>;
  /** @internal By prefix, the models that are on another wire, and what takes the place of `/openai/v1` in their base URL. */
  routes?: Record<string, { wire: WireName; path: string }>;
}

/** A service on one of the built-in wires. */
export interface Profile extends ProviderProfile {
  wire: WireName;
  /** `{NAME}` stands for an environment variable. */
  baseUrl: string;
  /** @internal Which program serves it on the user's own machine; that decides how it is asked about its model. */
  server?: "lmstudio" | "ollama" | "llamacpp" | "vllm";
  quirks?: Quirks;
}

const local = (server: Profile["server"], port: number, quirks: Quirks): Profile => ({
  wire: "chat",
  baseUrl: `http://localhost:${port}/v1`,
  server,
  quirks,
});

const hosted = (wire: WireName, address: string, keyVariable: string, model: string, quirks: Quirks = {}): Profile => ({
  wire,
  baseUrl: `https://${address}`,
  keyVariable,
  model,
  quirks,
});

const deepseek = (model: string) =>
  hosted("messages", "api.deepseek.com/anthropic", "DEEPSEEK_API_KEY", model, {
    thinking: "deepseek",
    alwaysReplayThinking: true,
    efforts: ["off", "low", "high", "max"],
    aliases: { "claude-opus": "deepseek-v4-pro", claude: "deepseek-flash" },
  });

const opencode = (path: string) =>
  hosted("chat", `opencode.ai/${path}/openai/v1`, "OPENCODE_API_KEY", "kimi-k3.1-pro", {
    sessionHeader: "x-opencode-session",
    routes: { gpt: { wire: "responses", path: "/openai/v1" }, claude: { wire: "messages", path: "/anthropic" } },
  });

const KIMI: Quirks = { thinking: "switch", alwaysReplayThinking: true, efforts: ["off", "high"] };

const CHATGPT: OAuth = {
  issuer: "https://auth.openai.com",
  login: async (context) => (await import("./oauth/chatgpt.ts")).login(context),
  refresh: async (credential, context) => (await import("./oauth/chatgpt.ts")).refresh(credential, context),
};

const OPENROUTER: OAuth = {
  issuer: "https://openrouter.ai",
  login: async (context) => (await import("./oauth/openrouter.ts")).login(context),
};

export const PROFILES = {
  lmstudio: local("lmstudio", 1234, { emptyStreamIsOverflow: true }),
  ollama: local("ollama", 11434, { efforts: ["off", "low", "medium", "high"] }),
  llamacpp: local("llamacpp", 8080, { thinking: "template" }),
  vllm: local("vllm", 8000, { thinking: "template" }),
  anthropic: hosted("messages", "api.anthropic.com", "ANTHROPIC_API_KEY", "claude-opus-5-5"),
  openai: {
    ...hosted("responses", "api.openai.com/v1", "OPENAI_API_KEY", "gpt-6.2-sol", { signInIsPlan: true }),
    oauth: CHATGPT,
  },
  azure: hosted(
    "responses",
    "{AZURE_OPENAI_RESOURCE_NAME}.openai.azure.com/openai/v1",
    "AZURE_OPENAI_API_KEY",
    "gpt-6.2-sol",
    { keyHeader: "api-key" },
  ),
  gemini: hosted("chat", "generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", "gemini-4-argon", {
    gemini: true,
  }),
  grok: hosted("chat", "api.x.ai/v1", "XAI_API_KEY", "grok-4.7", { reasoningCountedApart: true }),
  deepseek: deepseek("deepseek-v4-pro"),
  "deepseek-lite": deepseek("deepseek-flash"),
  "dsv4-b": deepseek("deepseek-v4-pro"),
  mistral: hosted("chat", "api.mistral.ai/v1", "MISTRAL_API_KEY", "mistral-medium-latest", {
    mistral: true,
    efforts: ["off", "high"],
  }),
  groq: hosted("chat", "api.groq.com/openai/v1", "GROQ_API_KEY", "openai/gpt-oss-120b"),
  cerebras: hosted("chat", "api.cerebras.ai/v1", "CEREBRAS_API_KEY", "gpt-oss-120b"),
  openrouter: {
    ...hosted("chat", "openrouter.ai/api/v1", "OPENROUTER_API_KEY", "moonshotai/kimi-k2.7-code", {
      thinking: "openrouter",
      efforts: ["off", "minimal", "low", "medium", "high", "xhigh"],
    }),
    oauth: OPENROUTER,
  },
  vercel: hosted("messages", "ai-gateway.vercel.sh", "AI_GATEWAY_API_KEY", "zai/glm-5.3"),
  zai: hosted("chat", "api.z.ai/api/coding/paas/v4", "ZAI_API_KEY", "glm-5.3", {
    toolStream: true,
    efforts: ["low", "high", "max"],
  }),
  "opencode-zen": opencode("inference"),
  "opencode-go": opencode("inference/go"),
  huggingface: hosted("chat", "router.huggingface.co/v1", "HF_TOKEN", "moonshotai/Kimi-K2.7-Code"),
  kimi: hosted("chat", "api.kimi.com/coding/v1", "KIMI_API_KEY", "kimi-for-coding", KIMI),
  moonshot: hosted("chat", "api.moonshot.ai/v1", "MOONSHOT_API_KEY", "kimi-k2.7-code", KIMI),
  minimax: hosted("messages", "api.minimax.io/anthropic", "MINIMAX_API_KEY", "MiniMax-M3"),
} satisfies Record<string, Profile>;

export type ProfileName = keyof typeof PROFILES;

/** A known service behaves the same when it is reached by its bare address. */
export function quirksOfHost(hostname: string): Quirks {
  return Object.values(PROFILES).find(({ baseUrl }) => baseUrl.split("/")[2] === hostname)?.quirks ?? {};
}
