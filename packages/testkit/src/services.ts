import {
  anthropicBody,
  bedrockBody,
  type ErrorBody,
  geminiBody,
  grokBody,
  llamacppBody,
  lmstudioBody,
  mistralBody,
  OVERFLOWS,
  type Overflow,
  openaiBody,
  opencodeBody,
  upstreamBody,
  zaiBody,
} from "./error-bodies.ts";
import { FAILURES } from "./failures.ts";
import type { ScriptedFailure, ScriptedWire } from "./script.ts";

export type Service = "generic" | keyof typeof SERVICES;

/** How a service words its errors. */
interface Refusals {
  errorBody: ErrorBody;
  auth: ScriptedFailure;
  /** Without one, the service shortens the prompt in silence. */
  overflow?: Overflow;
  /** The requested output must fit in the window too. */
  countsOutput?: boolean;
}

const openai: Refusals = { errorBody: openaiBody, auth: FAILURES["openai.auth"], overflow: OVERFLOWS.openai };

const anthropic: Refusals = {
  errorBody: anthropicBody,
  auth: FAILURES["anthropic.auth"],
  overflow: OVERFLOWS.anthropic,
};
const llamacpp: Refusals = { errorBody: llamacppBody, auth: FAILURES["llamacpp.auth"], overflow: OVERFLOWS.llamacpp };

const SERVICES = {
  openai,
  chatgpt: openai,
  azure: { ...openai, auth: FAILURES["azure.auth"] },
  anthropic,
  /** Anthropic's wire at AWS: Bedrock Mantle, and Claude Platform on AWS. */
  "anthropic-aws": anthropic,
  deepseek: { ...openai, auth: FAILURES["deepseek.auth"], overflow: OVERFLOWS.deepseek, countsOutput: true },
  gemini: { errorBody: geminiBody, auth: FAILURES["gemini.auth"], overflow: OVERFLOWS.gemini },
  vertex: { errorBody: geminiBody, auth: FAILURES["vertex.auth"], overflow: OVERFLOWS.gemini },
  bedrock: { errorBody: bedrockBody, auth: FAILURES["bedrock.auth"], overflow: OVERFLOWS.bedrock },
  mistral: { errorBody: mistralBody, auth: FAILURES["mistral.auth"], overflow: OVERFLOWS.mistral },
  openrouter: {
    errorBody: upstreamBody,
    auth: FAILURES["openrouter.auth"],
    overflow: OVERFLOWS.openrouter,
    countsOutput: true,
  },
  grok: { errorBody: grokBody, auth: FAILURES["grok.auth"], overflow: OVERFLOWS.grok },
  vllm: { ...openai, auth: FAILURES["vllm.auth"], overflow: OVERFLOWS.vllm, countsOutput: true },
  lmstudio: { ...openai, errorBody: lmstudioBody, overflow: OVERFLOWS.lmstudio },
  ollama: { ...openai, overflow: undefined },
  llamacpp,
  /** `llama-server` without a model of its own, which loads one for each name that it is asked for. */
  "llamacpp-router": llamacpp,
  groq: openai,
  cerebras: openai,
  huggingface: openai,
  kimi: openai,
  zai: { ...openai, errorBody: zaiBody, auth: FAILURES["zai.auth"] },
  minimax: anthropic,
  vercel: anthropic,
  opencode: { ...openai, errorBody: opencodeBody, auth: FAILURES["opencode.auth"] },
} satisfies Record<string, Refusals>;

export const MAKERS = {
  chat: "openai",
  responses: "openai",
  messages: "anthropic",
  gemini: "gemini",
  bedrock: "bedrock",
} as const satisfies Record<ScriptedWire, Service>;

/** "generic" uses the errors of the wire's own vendor. */
export function refusals(service: Service, wire: ScriptedWire): Refusals {
  return SERVICES[service === "generic" ? MAKERS[wire] : service];
}
