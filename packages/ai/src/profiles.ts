import type { Reasoning } from "./contract.ts";

export const WIRE_NAMES = ["chat", "messages"] as const;
export type WireName = (typeof WIRE_NAMES)[number];

/** The ways in which a service departs from its wire. */
export interface Quirks {
  /** How thinking is switched, where that is not the wire's own field. */
  thinking?: "deepseek" | "openrouter" | "template";
  /** The levels to assume for a model that is not in the catalog. */
  efforts?: readonly Reasoning[];
  /** With thinking on, every assistant message must carry thinking, if only an empty one. */
  alwaysReplayThinking?: boolean;
  /** Calls need Gemini's thought signatures, and schemas its OpenAPI subset. */
  gemini?: boolean;
  /** Call ids are nine alphanumerics, an assistant message parts tool results from the user, and no field is spare. */
  mistral?: boolean;
  /** `completion_tokens` leaves out the reasoning tokens. */
  reasoningCountedApart?: boolean;
  /** A prompt that is too long can come back as a stream with nothing in it. */
  emptyStreamIsOverflow?: boolean;
}

export interface Profile {
  wire: WireName;
  baseUrl: string;
  /** The environment variable that holds its key. A profile with one does not work without a key. */
  keyVariable?: string;
  /** The default model. Without one, the server is asked. */
  model?: string;
  /** Which program serves it on the user's own machine; that decides how it is asked about its model. */
  server?: "lmstudio" | "ollama" | "llamacpp" | "vllm";
  quirks?: Quirks;
}

const DEEPSEEK: Quirks = { thinking: "deepseek", alwaysReplayThinking: true, efforts: ["off", "low", "high", "max"] };

export const PROFILES = {
  lmstudio: {
    wire: "chat",
    baseUrl: "http://localhost:1234/v1",
    server: "lmstudio",
    quirks: { emptyStreamIsOverflow: true },
  },
  ollama: {
    wire: "chat",
    baseUrl: "http://localhost:11434/v1",
    server: "ollama",
    quirks: { efforts: ["off", "low", "medium", "high"] },
  },
  llamacpp: { wire: "chat", baseUrl: "http://localhost:8080/v1", server: "llamacpp", quirks: { thinking: "template" } },
  vllm: { wire: "chat", baseUrl: "http://localhost:8000/v1", server: "vllm", quirks: { thinking: "template" } },
  anthropic: {
    wire: "messages",
    baseUrl: "https://api.anthropic.com",
    keyVariable: "ANTHROPIC_API_KEY",
    model: "claude-opus-5-5",
  },
  deepseek: {
    wire: "messages",
    baseUrl: "https://api.deepseek.com/anthropic",
    keyVariable: "DEEPSEEK_API_KEY",
    model: "deepseek-v4-pro",
    quirks: DEEPSEEK,
  },
} as const satisfies Record<string, Profile>;

export type ProfileName = keyof typeof PROFILES;

const HOST_QUIRKS: Record<string, Quirks> = {
  "api.deepseek.com": DEEPSEEK,
  "api.mistral.ai": { mistral: true, efforts: ["off", "high"] },
  "api.x.ai": { reasoningCountedApart: true },
  "generativelanguage.googleapis.com": { gemini: true },
  "openrouter.ai": { thinking: "openrouter", efforts: ["off", "minimal", "low", "medium", "high", "xhigh"] },
};

/** A known service behaves the same when it is reached by its bare address. */
export function quirksOfHost(hostname: string): Quirks {
  return HOST_QUIRKS[hostname] ?? {};
}
