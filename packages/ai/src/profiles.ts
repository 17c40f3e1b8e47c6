import type { Reasoning } from "./contract.ts";
import type { OAuth } from "./oauth/contract.ts";
import type { ProviderProfile } from "./provider.ts";

export const WIRE_NAMES = ["chat", "responses", "messages"] as const;
export type WireName = (typeof WIRE_NAMES)[number];

/** The ways in which a service departs from its wire. */
export interface Quirks {
  /** How thinking is switched, where that is not the wire's own field. */
  thinking?: "deepseek" | "switch" | "openrouter" | "template" | "adaptive";
  /** The levels to assume for a model that is not in the catalog. */
  efforts?: readonly Reasoning[];
  /** With thinking on, every assistant message must carry thinking, if only an empty one. */
  alwaysReplayThinking?: boolean;
  /** @internal Calls need Gemini's thought signatures and schemas its OpenAPI subset, and listed ids have a prefix. */
  gemini?: boolean;
  /**
   * @internal Call ids are nine alphanumerics, an assistant message must separate tool results from the user's, and
   * unknown fields are refused.
   */
  mistral?: boolean;
  /** `completion_tokens` leaves out the reasoning tokens. */
  reasoningCountedApart?: boolean;
  /** @internal A prompt that is too long can come back as a stream with nothing in it. */
  emptyStreamIsOverflow?: boolean;
  /** @internal A call's arguments stream only on request. */
  toolStream?: boolean;
  /** @internal A sign-in draws on a ChatGPT plan, which takes a narrower request than a key does. */
  signInIsPlan?: boolean;
  /** @internal Its list of models is not below `/anthropic`, where its wire is. */
  listsAtRoot?: boolean;
  /** The header for the key, in place of a bearer token. */
  keyHeader?: string;
  /** A header that gets the id of the conversation. */
  sessionHeader?: string;
  /** On the Chat wire, it takes that id as `prompt_cache_key`. */
  cacheKey?: boolean;
  /** On the Chat wire, it caches only with `cache_control`: on `blocks` of content, as for Claude, or on the `request`. */
  cacheMarks?: "blocks" | "request";
  /** Its `usage.cost` is what it billed, in USD. */
  statesCost?: boolean;
  /** @internal By prefix, the model that it really serves for a name. */
  aliases?: Record<string, string>;
  /** @internal The wire, if not the profile's, and what takes the place of `/openai/v1` in the base URL. */
  route?: { wire: WireName | "gemini"; path: string };
  /** @internal What is different for some of its models. The first pattern that matches the id counts. */
  byModel?: [RegExp, Quirks][];
}

/** A service on one of the built-in wires. */
export interface Profile extends ProviderProfile {
  wire: WireName;
  /** `{NAME}` stands for an environment variable. */
  baseUrl: string;
  /** Which program serves it on the user's own machine; that decides how it is asked about its model. */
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
    listsAtRoot: true,
    aliases: { "claude-opus": "deepseek-v4-pro", claude: "deepseek-flash" },
  });

const LOW_HIGH_MAX = ["low", "high", "max"] as const;
const OFF_TO_HIGH = ["off", "low", "medium", "high"] as const;

const opencode = (path: string, onMessages: RegExp) =>
  hosted("chat", `opencode.ai/${path}/openai/v1`, "OPENCODE_API_KEY", "kimi-k3.1-pro", {
    sessionHeader: "x-opencode-session",
    byModel: [
      [/^(gpt|grok|muse|subq)/, { route: { wire: "responses", path: "/openai/v1" } }],
      [onMessages, { route: { wire: "messages", path: "/anthropic" } }],
      [/^gemini/, { route: { wire: "gemini", path: "/google/v1beta" } }],
      [/^deepseek/, { alwaysReplayThinking: true }],
    ],
  });

const KIMI: Quirks = {
  thinking: "switch",
  alwaysReplayThinking: true,
  efforts: ["off", "high"],
  cacheKey: true,
  byModel: [
    [/^(kimi-)?k3|^kimi-for-coding$/, { thinking: undefined, efforts: LOW_HIGH_MAX }],
    [/k2\.7-code|for-coding/, { efforts: ["high"] }],
  ],
};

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
  lmstudio: local("lmstudio", 1234, { emptyStreamIsOverflow: true, efforts: OFF_TO_HIGH }),
  ollama: local("ollama", 11434, { efforts: OFF_TO_HIGH }),
  llamacpp: local("llamacpp", 8080, { thinking: "template" }),
  vllm: local("vllm", 8000, { thinking: "template" }),
  anthropic: hosted("messages", "api.anthropic.com", "ANTHROPIC_API_KEY", "claude-opus-5-5"),
  openai: {
    ...hosted("responses", "api.openai.com/v1", "OPENAI_API_KEY", "gpt-6.2-sol", {
      signInIsPlan: true,
      cacheKey: true,
      sessionHeader: "session-id",
    }),
    oauth: CHATGPT,
  },
  azure: hosted(
    "responses",
    "{AZURE_OPENAI_RESOURCE_NAME}.openai.azure.com/openai/v1",
    "AZURE_OPENAI_API_KEY",
    "gpt-6.2-sol",
    { keyHeader: "api-key", cacheKey: true },
  ),
  gemini: hosted("chat", "generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", "gemini-4-argon", {
    gemini: true,
  }),
  grok: hosted("chat", "api.x.ai/v1", "XAI_API_KEY", "grok-4.7", {
    reasoningCountedApart: true,
    sessionHeader: "x-grok-conv-id",
  }),
  deepseek: deepseek("deepseek-v4-pro"),
  "deepseek-lite": deepseek("deepseek-flash"),
  "dsv4-b": deepseek("deepseek-v4-pro"),
  mistral: hosted("chat", "api.mistral.ai/v1", "MISTRAL_API_KEY", "mistral-medium-latest", {
    mistral: true,
    efforts: ["off", "high"],
    cacheKey: true,
    byModel: [
      [/^(codestral|ministral)/, { efforts: [] }],
      [/^mistral-large-(4|latest)/, { efforts: ["low", "medium", "high"] }],
      [/^(mistral-5|zai-glm)/, { efforts: LOW_HIGH_MAX }],
    ],
  }),
  groq: hosted("chat", "api.groq.com/openai/v1", "GROQ_API_KEY", "openai/gpt-oss-120b", { efforts: OFF_TO_HIGH }),
  cerebras: hosted("chat", "api.cerebras.ai/v1", "CEREBRAS_API_KEY", "gpt-oss-120b", { efforts: OFF_TO_HIGH }),
  openrouter: {
    ...hosted("chat", "openrouter.ai/api/v1", "OPENROUTER_API_KEY", "moonshotai/kimi-k2.7-code", {
      thinking: "openrouter",
      efforts: ["off", "minimal", "low", "medium", "high", "xhigh"],
      sessionHeader: "x-session-id",
      statesCost: true,
      byModel: [
        [/^~?anthropic\//, { cacheMarks: "request" }],
        [/^qwen\/.*(plus|max|flash)/, { cacheMarks: "blocks" }],
      ],
    }),
    oauth: OPENROUTER,
  },
  vercel: hosted("messages", "ai-gateway.vercel.sh", "AI_GATEWAY_API_KEY", "zai/glm-5.3", {
    sessionHeader: "x-session-affinity",
  }),
  zai: hosted("chat", "api.z.ai/api/coding/paas/v4", "ZAI_API_KEY", "glm-5.3", {
    toolStream: true,
    efforts: LOW_HIGH_MAX,
  }),
  "opencode-zen": opencode("inference", /^(claude|qwen[\d.]+-(plus|flash))/),
  "opencode-go": opencode("inference/go", /^(claude|qwen|minimax-m\d+$)/),
  huggingface: hosted("chat", "router.huggingface.co/v1", "HF_TOKEN", "moonshotai/Kimi-K2.7-Code"),
  kimi: hosted("chat", "api.kimi.com/coding/v1", "KIMI_API_KEY", "kimi-for-coding", KIMI),
  moonshot: hosted("chat", "api.moonshot.ai/v1", "MOONSHOT_API_KEY", "kimi-k2.7-code", KIMI),
  minimax: hosted("messages", "api.minimax.io/anthropic", "MINIMAX_API_KEY", "MiniMax-M3", {
    byModel: [[/^minimax-m(3\.|[4-9])/, { thinking: "adaptive", efforts: ["low", "medium", "high", "xhigh", "max"] }]],
  }),
} satisfies Record<string, Profile>;

export type ProfileName = keyof typeof PROFILES;

/** A known service behaves the same when it is reached by its bare address. */
export function quirksOfHost(hostname: string): Quirks {
  if (hostname.endsWith(".openai.azure.com")) return { cacheKey: true };
  return Object.values(PROFILES).find(({ baseUrl }) => baseUrl.split("/")[2] === hostname)?.quirks ?? {};
}
