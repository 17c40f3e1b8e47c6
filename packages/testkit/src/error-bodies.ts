// Each service's error envelope.
export type ErrorBody = (status: number, message: string, code?: string) => unknown;

const OPENAI_TYPES: Record<number, string> = { 429: "rate_limit_error", 500: "server_error", 503: "server_error" };

export const openaiBody = (status: number, message: string, code?: string, type?: string) => ({
  error: { message, type: type ?? OPENAI_TYPES[status] ?? "invalid_request_error", param: null, code: code ?? null },
});

const ANTHROPIC_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  500: "api_error",
  529: "overloaded_error",
};

export const anthropicBody = (status: number, message: string, code?: string) => ({
  type: "error",
  error: {
    type: ANTHROPIC_TYPES[status] ?? "invalid_request_error",
    message,
    ...(code && { details: { error_code: code } }),
  },
  request_id: "req_011CTestkit",
});

const GEMINI_STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  402: "RESOURCE_EXHAUSTED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

/** As on Chat, where it is wrapped in an array. */
export const geminiBody = (status: number, message: string, _code?: string, details: object[] = []) => [
  { error: { code: status, message, status: GEMINI_STATUSES[status] ?? "UNKNOWN", details } },
];

export const mistralBody: ErrorBody = (_status, message, code) => ({
  object: "error",
  message,
  type: "invalid_request_error",
  param: null,
  code: code ?? null,
});

export const grokBody: ErrorBody = (status, message) => ({
  code: status === 400 ? "Client specified an invalid argument" : "The request could not be completed",
  error: message,
});

export const lmstudioBody: ErrorBody = (_status, message) => ({ error: message });

/** OpenRouter's own errors. */
export const openrouterBody: ErrorBody = (status, message, reason) => ({
  error: { code: status, message, ...(reason && { metadata: { reason } }) },
});

/** An error that OpenRouter passes on from the host behind it. */
export const upstreamBody: ErrorBody = (status, message, code) => ({
  error: {
    code: status,
    message: "Provider returned error",
    metadata: { raw: JSON.stringify(openaiBody(status, message, code)), provider_name: "Upstream" },
  },
});

export const llamacppBody: ErrorBody = (status, message) => ({
  error: { code: status, message, type: status === 401 ? "authentication_error" : "invalid_request_error" },
});

export const zaiBody: ErrorBody = (_status, message, code) => ({ error: { code, message } });

export const opencodeBody: ErrorBody = (_status, message, type = "error") => ({
  type: "error",
  error: { type, message },
});

export const bedrockBody: ErrorBody = (_status, message) => ({ message });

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
