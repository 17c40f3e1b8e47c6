import {
  anthropicBody,
  bedrockBody,
  geminiBody,
  grokBody,
  lmstudioBody,
  mistralBody,
  openaiBody,
  openrouterBody,
} from "./error-bodies.ts";

/** The 400 body with which a service refuses `tokens` in a window of `limit`. */
export type Overflow = (tokens: number, limit: number) => unknown;

const maximumLength = (tokens: number, limit: number) =>
  `maximum context length is ${limit} tokens. However, you requested ${tokens} tokens. Please reduce the length of the messages or completion.`;

export const OVERFLOWS = {
  anthropic: (tokens, limit) => anthropicBody(400, `prompt is too long: ${tokens} tokens > ${limit} maximum`),
  openai: () =>
    openaiBody(
      400,
      "Your input exceeds the context window of this model. Please adjust your input and try again.",
      "context_length_exceeded",
    ),
  openrouter: (tokens, limit) => openrouterBody(400, `This endpoint's ${maximumLength(tokens, limit)}`),
  deepseek: (tokens, limit) => openaiBody(400, `This model's ${maximumLength(tokens, limit)}`, "invalid_request_error"),
  vllm: (tokens, limit) => ({
    error: { message: `This model's ${maximumLength(tokens, limit)}`, type: "BadRequestError", param: null, code: 400 },
  }),
  gemini: (tokens, limit) =>
    geminiBody(400, `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${limit}).`),
  bedrock: () => bedrockBody(400, "The input is too long for requested model."),
  grok: (tokens, limit) =>
    grokBody(400, `This model's maximum prompt length is ${limit} but the request contains ${tokens} tokens.`),
  mistral: (tokens, limit) =>
    mistralBody(400, `Prompt contains ${tokens} tokens, too large for model with ${limit} maximum context length`),
  llamacpp: (tokens, limit) => ({
    error: {
      code: 400,
      message: `request (${tokens} tokens) exceeds the available context size (${limit} tokens), try increasing it`,
      type: "exceed_context_size_error",
      n_prompt_tokens: tokens,
      n_ctx: limit,
    },
  }),
  lmstudio: (tokens, limit) =>
    lmstudioBody(
      400,
      `The number of tokens to keep from the initial prompt is greater than the context length (n_keep: ${tokens} >= n_ctx: ${limit}).`,
    ),
} satisfies Record<string, Overflow>;
