import type { ErrorKind } from "@pi2/ai";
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
  openrouterBody,
  upstreamBody,
  zaiBody,
} from "./error-bodies.ts";
import type { ScriptedFailure } from "./script.ts";

/** A failure, with what a client should make of it. */
export interface KnownFailure extends ScriptedFailure {
  kind: ErrorKind;
  retryAfterMs?: number;
  /** It is a plan's limit, which lifts by itself. */
  resets?: boolean;
  /** Set where `x-should-retry` overrides what the kind implies. */
  retryable?: boolean;
}

const bare = (kind: ErrorKind, status: number, body?: unknown): KnownFailure => ({ kind, status, body });
const shaped = (body: ErrorBody) => (kind: ErrorKind, status: number, message: string, code?: string) =>
  bare(kind, status, body(status, message, code));
const overflow = (body: Overflow) => bare("overflow", 400, body(213_462, 200_000));
const hinted = (failure: KnownFailure, headers: Record<string, string>, facts: Partial<KnownFailure>) => ({
  ...failure,
  headers,
  ...facts,
});

const openai = shaped(openaiBody);
const anthropic = shaped(anthropicBody);
const gemini = shaped(geminiBody);
const grok = shaped(grokBody);
const lmstudio = shaped(lmstudioBody);
const openrouter = shaped(openrouterBody);
const upstream = shaped(upstreamBody);
const zai = shaped(zaiBody);

const bedrock = (kind: ErrorKind, status: number, message: string, type: string) =>
  hinted(shaped(bedrockBody)(kind, status, message), { "x-amzn-errortype": type }, {});
const opencode = shaped(opencodeBody);
const resetting = (failure: KnownFailure, retryAfterMs = failure.retryAfterMs): KnownFailure => ({
  ...failure,
  resets: true,
  retryAfterMs,
});
const page = (status: number, title: string) =>
  hinted(bare("transient", status, `<html><title>${title}</title></html>`), { "content-type": "text/html" }, {});

// OpenAI says this of an empty account, and Gemini of any limit, even one that lifts within the minute.
const CHECK_PLAN = "You exceeded your current quota, please check your plan and billing details.";
const unpaid = (message: string, code: string) =>
  bare("quota", 429, openaiBody(429, message, code, "insufficient_quota"));
const geminiLimit = (kind: ErrorKind, quotaId: string, limit: number): KnownFailure => ({
  kind,
  status: 429,
  body: geminiBody(429, `${CHECK_PLAN}\n* Quota exceeded for metric: generate_content_requests, limit: ${limit}`, "", [
    { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
    { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "36s" },
  ]),
  retryAfterMs: 36_000,
});

// biome-ignore format: one row a failure
export const FAILURES = {
  "anthropic.overflow": overflow(OVERFLOWS.anthropic),
  "anthropic.tooLarge": anthropic("overflow", 413, "Request exceeds the maximum size"),
  "anthropic.rate": anthropic("rate", 429, "This request would exceed your organization's rate limit of 30,000 input tokens per minute. Reduce the prompt length or the maximum tokens requested, or try again later."),
  "anthropic.credit": anthropic("quota", 400, "Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits."),
  "anthropic.usageLimit": anthropic("quota", 400, "You have reached your specified API usage limits."),
  "anthropic.billing": anthropic("quota", 402, "There is a problem with your payment method."),
  "anthropic.spendLimit": anthropic("quota", 429, "This request would exceed your account's limit.", "enforced_spend_limit_reached"),
  "anthropic.auth": anthropic("auth", 401, "invalid x-api-key"),
  "anthropic.permission": anthropic("auth", 403, "Your API key does not have permission to use the specified resource."),
  "anthropic.overloaded": anthropic("transient", 529, "Overloaded"),
  "anthropic.internal": anthropic("transient", 500, "Internal server error"),
  "anthropic.noModel": anthropic("other", 404, "model: claude-none"),

  "openai.overflow": overflow(OVERFLOWS.openai),
  "openai.rate": openai("rate", 429, "Rate limit reached on tokens per min (TPM): Limit 30000, Used 28000, Requested 4000.", "rate_limit_exceeded"),
  // The request alone is over the limit for a minute, so no wait helps. Groq says the same, with 413.
  "openai.tooLargeForRate": openai("overflow", 429, "Request too large for gpt-6.2-sol in organization org-1 on tokens per min (TPM): Limit 30000, Requested 41000. The input or output tokens must be reduced in order to run successfully.", "rate_limit_exceeded"),
  "openai.slowDown": openai("rate", 429, "Your request rate increased too quickly.", "slow_down"),
  "openai.quota": unpaid(CHECK_PLAN, "insufficient_quota"),
  "openai.credit": unpaid("You have no credits remaining.", "credit_balance_exhausted"),
  "openai.organizationSpend": openai("quota", 429, "Your organization has reached its limit.", "organization_spend_limit_exceeded"),
  "openai.projectSpend": openai("quota", 429, "Your project has reached its limit.", "project_spend_limit_exceeded"),
  "openai.usageLimit": openai("quota", 429, "Your organization has reached its limit.", "organization_usage_limit_exceeded"),
  "openai.auth": openai("auth", 401, "Incorrect API key provided.", "invalid_api_key"),
  "openai.overloaded": openai("transient", 503, "Our servers are currently overloaded. Please try again later.", "server_is_overloaded"),
  "openai.noModel": openai("other", 404, "The model `none` does not exist or you do not have access to it.", "model_not_found"),
  "azure.overflow": overflow(OVERFLOWS.openai),
  "azure.auth": bare("auth", 401, { error: { code: "401", message: "Access denied due to invalid subscription key or wrong API endpoint." } }),
  "chatgpt.quota": resetting(openai("quota", 429, "You have reached the limit of your plan.", "subscription_sharing_usage_limit_exceeded")),
  // Only an administrator can raise this one: @earendil-works/pi-ai 1.11, utils/retry.js.
  "chatgpt.workspaceLimit": openai("quota", 429, "You have reached your workspace's usage limit.", "subscription_sharing_workplace_individual_usage_limit_exceeded"),
  "chatgpt.statedReset": resetting(bare("quota", 429, { error: { type: "usage_limit_reached", message: "The usage limit has been reached", resets_in_seconds: 9000 } }), 9_000_000),
  "chatgpt.userUnavailable": openai("transient", 503, "The user could not be looked up.", "subscription_sharing_user_unavailable"),
  "chatgpt.unavailable": openai("transient", 503, "Usage could not be checked.", "subscription_sharing_usage_unavailable"),

  "gemini.overflow": overflow(OVERFLOWS.gemini),
  "gemini.perMinute": geminiLimit("rate", "GenerateRequestsPerMinutePerProjectPerModel", 10),
  "gemini.perDay": resetting(geminiLimit("quota", "GenerateRequestsPerDayPerProjectPerModel", 250)),
  "gemini.zeroPerDay": geminiLimit("quota", "GenerateRequestsPerDayPerProjectPerModel-FreeTier", 0),
  "gemini.zeroLimit": geminiLimit("quota", "GenerateRequestsPerMinutePerProjectPerModel-FreeTier", 0),
  "gemini.billing": gemini("quota", 402, "Your prepayment credits are depleted."),
  "gemini.auth": gemini("auth", 400, "API key not valid. Please pass a valid API key."),
  "gemini.expiredKey": gemini("auth", 400, "API key expired. Please renew the API key."),
  "gemini.overloaded": gemini("transient", 503, "The model is overloaded. Please try again later."),
  "gemini.noModel": gemini("other", 404, "models/none is not found for API version v1beta."),
  "vertex.rate": gemini("rate", 429, "Resource exhausted. Please try again later."),
  "vertex.auth": gemini("auth", 401, "Request had invalid authentication credentials."),
  "vertex.permission": gemini("auth", 403, "Permission 'aiplatform.endpoints.predict' denied on the resource."),

  "deepseek.overflow": overflow(OVERFLOWS.deepseek),
  "deepseek.rate": openai("rate", 429, "Rate Limit Reached"),
  "deepseek.balance": openai("quota", 402, "Insufficient Balance", "invalid_request_error"),
  "deepseek.auth": openai("auth", 401, "Authentication Fails, Your api key is invalid", "invalid_request_error"),
  "deepseek.internal": openai("transient", 500, "Server Error"),
  "deepseek.overloaded": openai("transient", 503, "Server Overloaded"),

  "grok.overflow": overflow(OVERFLOWS.grok),
  "grok.rate": grok("rate", 429, "Too many requests for your team."),
  "grok.credit": grok("quota", 429, "Your team has either used all available credits or reached its monthly spending limit."),
  "grok.noCredit": grok("quota", 403, "You have run out of credits."),
  "grok.auth": grok("auth", 400, "Incorrect API key provided."),
  "grok.overloaded": grok("transient", 503, "The model is at capacity."),

  "openrouter.overflow": overflow(OVERFLOWS.openrouter),
  "openrouter.upstreamOverflow": upstream("overflow", 400, "prompt is too long: 213462 tokens > 200000 maximum"),
  "openrouter.rate": openrouter("rate", 429, "Rate limit exceeded"),
  "openrouter.perDay": resetting(openrouter("quota", 429, "Rate limit exceeded: free-models-per-day. Add 10 credits to unlock 1000 free model requests per day")),
  // This and the next three are from @earendil-works/pi-ai 1.11, utils/overflow.js.
  "openrouter.inputLength": upstream("overflow", 400, "Input length 213462 exceeds the maximum allowed input length of 200000 tokens."),
  "together.overflow": openai("overflow", 400, "The input (213462 tokens) is longer than the model's context length (200000 tokens)."),
  "qwen.overflow": openai("overflow", 400, "Range of input length should be [1, 200000]", "invalid_parameter_error"),
  "litellm.overflow": openai("overflow", 400, "litellm.ContextWindowExceededError: Context Window exceeded for given call."),
  "openrouter.inFlight": openrouter("rate", 402, "This request would exceed your available credits given your current in-flight requests.", "in_flight_budget_exhausted"),
  "openrouter.credit": openrouter("quota", 402, "This request requires more credits, or fewer max_tokens. You requested up to 32000 tokens, but can only afford 1200."),
  "openrouter.keyLimit": openrouter("quota", 403, "Key limit exceeded (total limit). Manage it using https://openrouter.ai/settings/keys"),
  "openrouter.auth": openrouter("auth", 401, "No auth credentials found"),
  "openrouter.badGateway": upstream("transient", 502, "Bad gateway"),
  "openrouter.unavailable": openrouter("transient", 503, "No provider is available for this model."),

  "bedrock.overflow": bedrock("overflow", 400, "The input is too long for requested model.", "ValidationException"),
  "bedrock.rate": bedrock("rate", 429, "Too many tokens, please wait before trying again.", "ThrottlingException"),
  "bedrock.perDay": resetting(bedrock("quota", 429, "Too many tokens per day, please wait before trying again.", "ThrottlingException")),
  "bedrock.auth": bedrock("auth", 403, "The security token included in the request is invalid.", "AccessDeniedException"),
  "bedrock.noModel": bedrock("other", 400, "The provided model identifier is invalid.", "ValidationException"),
  "bedrock.unavailable": bedrock("transient", 503, "Bedrock is unable to process your request.", "ServiceUnavailableException"),
  "bedrock.overloaded": bedrock("transient", 529, "Overloaded", "ServiceUnavailableException"),

  "zai.overflow": zai("overflow", 400, "Prompt too long", "1261"),
  "zai.rate": zai("rate", 429, "Rate limit reached for requests", "1302"),
  // docs.z.ai/api-reference/api-code. A time that has passed says nothing about how long to wait.
  "zai.quota": resetting(zai("quota", 429, "Usage limit reached for 5 hour. Your limit will reset at 2026-09-09 05:38:28", "1308")),
  "zai.weekly": resetting(zai("quota", 429, "Weekly/Monthly Limit Exhausted. Your limit will reset at 2026-09-22 14:43:53", "1310")),
  "zai.balance": zai("quota", 429, "Insufficient balance or no resource package. Please recharge.", "1113"),
  "zai.expired": zai("quota", 429, "Your GLM Coding Plan package has expired and is temporarily unavailable.", "1309"),
  "zai.notInPlan": zai("quota", 429, "Your current subscription plan does not yet include access to glm-5.4", "1311"),
  "zai.auth": zai("auth", 401, "Authentication Failed", "1000"),
  "zai.internal": zai("transient", 500, "Internal Error", "500"),

  "opencode.rate": opencode("rate", 429, "Rate limit exceeded.", "RateLimitError"),
  "opencode.goLimit": resetting(opencode("quota", 429, "Weekly usage limit reached. It will reset in 5 days 10 hours. To continue using this model now, enable usage from your available balance.", "GoUsageLimitError"), 130 * 3_600_000),
  "opencode.freeLimit": resetting(opencode("quota", 429, "Rate limit exceeded. Please try again later.", "FreeUsageLimitError")),
  // The handler in anomalyco/opencode answers 401 to these three, though the key is good.
  "opencode.credit": opencode("quota", 401, "No payment method.", "CreditsError"),
  "opencode.spendLimit": opencode("quota", 401, "Your workspace has reached its monthly spending limit.", "MonthlyLimitError"),
  "opencode.noModel": opencode("other", 401, "Model none is not supported", "ModelError"),
  "opencode.tooLarge": opencode("overflow", 400, "Upstream request failed: [invalid_request_error] decoded body exceeds 50331648 bytes"),
  "opencode.auth": opencode("auth", 401, "Invalid API key.", "AuthError"),
  "opencode.internal": opencode("transient", 500, "Internal server error", "error"),

  "mistral.overflow": overflow(OVERFLOWS.mistral),
  "mistral.auth": shaped(mistralBody)("auth", 401, "Unauthorized"),
  "groq.overflow": openai("overflow", 400, "Please reduce the length of the messages or completion."),
  "groq.tooLargeForRate": openai("overflow", 413, "Request too large for model `openai/gpt-oss-120b` in organization `org_1` service tier `on_demand` on tokens per minute (TPM): Limit 8000, Requested 9100, please reduce your message size and try again.", "rate_limit_exceeded"),
  // Neither a wait nor a shorter prompt helps.
  "groq.outputTooLarge": openai("other", 429, "Request too large for model `qwen/qwen3.8-27b` on output tokens per minute (OTPM): Limit 1000, Requested 2048.", "rate_limit_exceeded"),
  "groq.perDay": resetting(openai("quota", 429, "Rate limit reached for model `openai/gpt-oss-120b` on tokens per day (TPD): Limit 200000, Used 199383, Requested 1520. Please try again in 13m45.6s.", "rate_limit_exceeded"), 825_600),
  "cerebras.perDay": resetting(openai("quota", 429, "Tokens per day limit exceeded", "token_quota_exceeded")),
  "cerebras.overflow": bare("overflow", 400),
  "cerebras.tooLarge": bare("overflow", 413),
  "kimi.overflow": openai("overflow", 400, "Invalid request: Your request exceeded model token limit: 262144"),
  // github.com/MoonshotAI/kimi-code/issues/2121: it says "billing cycle" of the five-hour limit too.
  "kimi.quota": resetting(anthropic("quota", 403, "You've reached your usage limit for this billing cycle. Your quota will be refreshed in the next cycle.")),
  "kimi.weekly": resetting(bare("quota", 403, openaiBody(403, "You've reached your weekly (7-day) usage limit. Your quota will reset when the current 7-day window ends.", undefined, "access_terminated_error"))),
  "kimi.balance": bare("quota", 429, openaiBody(429, "Your account is suspended, please check your plan and billing details", undefined, "exceeded_current_quota_error")),
  // github.com/MiniMax-AI/MiniMax-M2.7/issues/36; platform.minimax.io/docs/api-reference/errorcode
  "minimax.quota": resetting(anthropic("quota", 429, "usage limit exceeded, 5-hour usage limit reached for Token Plan Starter (1500/1500 used), resets at 2026-05-15T15:00:00Z (2056)")),
  "minimax.balance": anthropic("quota", 500, "insufficient balance (1008)"),
  "minimax.overflow": anthropic("overflow", 400, "invalid params, context window exceeds limit"),

  "vllm.overflow": overflow(OVERFLOWS.vllm),
  "vllm.promptLength": openai("overflow", 400, "The decoder prompt (length 40000) is longer than the maximum model length of 32768."),
  "vllm.auth": bare("auth", 401, { error: "Unauthorized" }),
  "llamacpp.overflow": overflow(OVERFLOWS.llamacpp),
  // The same prompt fails in the same template again.
  "llamacpp.template": bare("other", 500, { error: { code: 500, message: "Jinja Exception: Conversation roles must alternate user/assistant/user/assistant/...", type: "server_error" } }),
  "llamacpp.auth": shaped(llamacppBody)("auth", 401, "Invalid API Key"),
  "lmstudio.overflow": overflow(OVERFLOWS.lmstudio),
  "lmstudio.exceeded": lmstudio("overflow", 400, "Context size has been exceeded."),
  "lmstudio.truncate": lmstudio("overflow", 400, "Cannot truncate prompt with n_keep (5200) >= n_ctx (4096)"),
  "lmstudio.keepFirst": lmstudio("overflow", 400, "Trying to keep the first 5200 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens, which is not enough."),
  "ollama.overflow": openai("overflow", 400, "prompt too long; exceeded max context length by 1104 tokens"),

  "http.retryAfter": hinted(openai("rate", 429, "Too many requests"), { "retry-after": "20" }, { retryAfterMs: 20_000 }),
  "http.retryAfterMs": hinted(openai("rate", 429, "Too many requests"), { "retry-after-ms": "250", "retry-after": "1" }, { retryAfterMs: 250 }),
  "http.retryAfterPastDate": hinted(openai("rate", 429, "Too many requests"), { "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, { retryAfterMs: 0 }),
  "http.shouldRetry": hinted(openai("transient", 400, "The request could not be routed."), { "x-should-retry": "true" }, { retryable: true }),
  "http.shouldNotRetry": hinted(openai("transient", 500, "The request could not be processed."), { "x-should-retry": "false" }, { retryable: false }),
  "http.timeout": page(408, "408 Request Timeout"),
  "http.conflict": openai("transient", 409, "Another request holds the lock."),
  "http.pageWithIcon": page(500, 'Error</title><link rel="icon" type="image/png"><title>'),
  "cloudflare.unknown": page(520, "520: Web server is returning an unknown error"),
  "cloudflare.timeout": page(524, "524: A timeout occurred"),
  "cloudflare.handshake": page(525, "525: SSL handshake failed"),
} satisfies Record<string, KnownFailure>;
