import { parseModelJson } from "./call-input.ts";
import { isJsonObject, type JsonObject } from "./messages.ts";
import { type ErrorFacts, type ErrorKind, ProviderError } from "./provider-error.ts";

export interface FailedResponse {
  /** Left out for an error inside a stream. */
  status?: number;
  headers?: ResponseHeaders;
  /** The body as text, or parsed. */
  body: unknown;
}

interface Rule {
  kind: ErrorKind;
  code?: RegExp;
  text?: RegExp;
  status?: (status: number) => boolean;
  facts?: Pick<ErrorFacts, "rejected" | "resets" | "notServed">;
}

const anyOf = (...phrases: string[]) => new RegExp(phrases.join("|"), "i");

const RESETS = { resets: true };
const NOT_SERVED = { notServed: true };
const UNLOADED = /model (is )?(unloaded|not loaded|has crashed)|no models loaded|failed to load model/i;

/** An HTML error page comes from a proxy, so its text says nothing about the model. */
const PAGE = /^<(!doctype|html|head|body|title)\b/i;
const PAGE_RULES: Rule[] = [
  { kind: "auth", status: (status) => status === 401 },
  { kind: "auth", facts: NOT_SERVED, status: (status) => status === 403 },
  { kind: "overflow", status: (status) => status === 413 },
  { kind: "rate", status: (status) => status === 429 },
  { kind: "transient", status: isOutage },
  { kind: "other", facts: NOT_SERVED },
];

/** The first match wins: limits, then specific codes, then specific text, then vague codes, then the status. */
const RULES: Rule[] = [
  // One request is over the limit for a whole minute, so no wait helps.
  { kind: "other", text: /request too large.{0,200} output tokens per/i },
  { kind: "overflow", text: /request too large.{0,200} tokens per/i },
  {
    kind: "quota",
    facts: RESETS,
    code: /^(subscription_sharing_usage_limit_exceeded|usage_limit_reached|1304|1308|1310)$|UsageLimitError$/,
  },
  // An empty account, or a cap on spending that somebody has set.
  { kind: "quota", code: /^(insufficient_quota|credit_balance_exhausted|billing_error|exceeded_current_quota_error)$/ },
  { kind: "quota", code: /spend_limit|usage_limit_exceeded$|^(1113|1309|1311|(Credits|MonthlyLimit|UserLimit)Error)$/ },
  {
    kind: "quota",
    text: anyOf(
      "credit balance is too low",
      "specified API usage limits",
      "insufficient balance",
      "key limit exceeded \\(",
      "(used all available|run out of|requires more) credits",
      "limit: 0\\b",
    ),
  },
  // These come with the codes of a rate limit, or at Kimi of a wrong key.
  {
    kind: "quota",
    facts: RESETS,
    text: anyOf(
      "usage limit (reached|exceeded)",
      "(reached|exceeded) (your|the) [^.]{0,30}usage (limit|quota)",
      "(tokens|requests|models).per.day",
      'quotaId":\\s*"[^"]*PerDay',
    ),
  },
  { kind: "overflow", code: /^(context_length_exceeded|request_too_large|exceed_context_size_error|1261)$/ },
  { kind: "rate", code: /^(rate_limit_exceeded|slow_down|in_flight_budget_exhausted|ThrottlingException)$/ },
  { kind: "auth", code: /^(invalid_api_key|authentication_error)$/ },
  // A failed Responses stream has only a code to go by.
  { kind: "other", code: /^(invalid_prompt|bio_policy|data_residency_mismatch|ModelError)$/ },
  { kind: "other", facts: { rejected: "images" }, code: /(^|_)image(_|$)/ },
  // Groq checks the arguments that its model wrote; another sample may pass.
  { kind: "transient", code: /^tool_use_failed$|_(usage|user)_unavailable$/ },
  {
    kind: "overflow",
    text: anyOf(
      "prompt (is )?too long",
      "input is too long",
      "exceeds the (context window|available context size)",
      "maximum (context|prompt|allowed input) length",
      "longer than the (model's context|maximum model) length",
      "range of input length",
      "decoded body exceeds",
      "input token count .* exceeds the maximum",
      "reduce the length of the messages",
      "exceeded model token limit",
      "context window exceed(s limit|ed)",
      "greater than the context length",
      "exceeds the context length",
      "context size has been exceeded",
      "cannot truncate prompt with n_keep",
      "trying to keep the first \\d+ tokens",
    ),
  },
  { kind: "rate", text: /in_flight_budget_exhausted/ },
  { kind: "auth", text: anyOf("API key (not valid|expired)", "incorrect API key provided") },
  {
    kind: "other",
    facts: { rejected: "thinking" },
    text: anyOf(
      "invalid .?signature",
      "bound to a different conversation",
      "assistant message cannot be modified",
      "invalid_encrypted_content",
      "without its required",
      "items are not persisted",
    ),
  },
  {
    kind: "other",
    facts: { rejected: "images" },
    text: /\b(image|vision|multimodal)/i,
    // llama.cpp and Ollama answer 500 when the model cannot see.
    status: (status) => [400, 404, 415, 422, 500].includes(status),
  },
  // llama.cpp answers 500 for what a chat template refuses, and the same prompt is refused again.
  { kind: "other", text: /Jinja Exception|requires --jinja/ },
  { kind: "other", facts: NOT_SERVED, text: UNLOADED, status: (status) => status === 400 },
  { kind: "rate", code: /^(rate_limit_error|RESOURCE_EXHAUSTED)$/, status: (status) => status !== 402 },
  { kind: "auth", code: /^permission_error$/ },
  { kind: "transient", code: /^(overloaded_error|server_is_overloaded|api_error|server_error)$/ },
  { kind: "auth", status: (status) => status === 401 || status === 403 },
  { kind: "quota", status: (status) => status === 402 },
  { kind: "overflow", status: (status) => status === 413 },
  // Cerebras gives no reason for an overflow.
  { kind: "overflow", text: /^$/, status: (status) => status === 400 },
  { kind: "rate", status: (status) => status === 429 },
  { kind: "other", facts: NOT_SERVED, status: (status) => status === 404 },
  { kind: "other", code: /^(invalid_request_error|not_found_error)$/, status: (status) => status === 0 },
  { kind: "transient", status: isOutage },
];

function isOutage(status: number): boolean {
  return [0, 408, 409].includes(status) || (status >= 500 && status !== 501);
}

const MAX_MESSAGE_LENGTH = 600;

/** Turns a failed response, or an error inside a stream, into a typed error. */
export function classifyFailure({ status, headers = {}, body }: FailedResponse): ProviderError {
  const text = (typeof body === "string" ? body : (JSON.stringify(body) ?? "")).trim();
  const error = findError(text);
  const details = isJsonObject(error.details) ? error.details : {};
  const codes = [details.error_code, error.code, error.type, error.status].map(wordOf);
  // Inside a 200, OpenRouter, Gemini and llama.cpp give the real status as the code.
  const shownStatus = (status ?? 200) === 200 && /^[45]\d\d$/.test(wordOf(error.code)) ? Number(error.code) : status;
  const isPage = PAGE.test(text) || (text.startsWith("<") && String(headers["content-type"]).includes("html"));
  const rule = (isPage ? PAGE_RULES : RULES).find(
    (rule) =>
      (!rule.code || codes.some((code) => rule.code?.test(code))) &&
      (rule.text?.test(text) ?? true) &&
      (rule.status?.(shownStatus ?? 0) ?? true),
  );
  const shouldRetry = headers["x-should-retry"];
  return new ProviderError(
    rule?.kind ?? (shouldRetry === "true" ? "transient" : "other"),
    describe(error, text, shownStatus),
    {
      status: shownStatus,
      retryAfterMs: retryAfterMs(headers, text),
      retryable: shouldRetry === undefined ? undefined : shouldRetry === "true",
      ...rule?.facts,
    },
  );
}

const wordOf = (code: unknown) => (typeof code === "object" ? "" : String(code));

function findError(text: string): JsonObject {
  const parsed = parseModelJson(text);
  // Gemini's Chat endpoint wraps the body in an array.
  const body = Array.isArray(parsed) ? parsed[0] : parsed;
  if (!isJsonObject(body)) return {};
  if (typeof body.error === "string") return { ...body, message: body.error };
  return isJsonObject(body.error) ? body.error : body;
}

function describe(error: JsonObject, text: string, status: number | undefined): string {
  const message = typeof error.message === "string" ? error.message : text.replace(/<[^<>]*>/g, " ");
  // OpenRouter keeps the upstream's own words here.
  const cause = isJsonObject(error.metadata) && typeof error.metadata.raw === "string" ? `: ${error.metadata.raw}` : "";
  // OpenAI may name the field that it refuses only here.
  const field = typeof error.param === "string" && !message.includes(error.param) ? ` (${error.param})` : "";
  const words = `${message}${field}${cause}`.replace(/\s+/g, " ").trim() || "no reason given";
  // At a word's end, since half of a quoted key would escape the masking.
  const clipped =
    words.length > MAX_MESSAGE_LENGTH ? `${words.slice(0, MAX_MESSAGE_LENGTH).replace(/\S{0,200}$/, "")}…` : words;
  return status ? `${clipped} (HTTP ${status})` : clipped;
}

export type ResponseHeaders = Readonly<Record<string, string | string[] | undefined>>;

const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const AMOUNT = /([\d.]+) ?(ms|d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi;

/** The ways in which a body states a wait, each with how to read its groups as milliseconds. */
const STATED: [RegExp, (...groups: string[]) => number][] = [
  // Gemini, and a ChatGPT plan.
  [/"(?:retryDelay|resets_in_seconds)":\s*"?([\d.]+)/, (seconds) => Number(seconds) * 1000],
  [/"resets_at":\s*(\d{10})\b/, (seconds) => until(Number(seconds) * 1000)],
  // OpenRouter.
  [/"X-RateLimit-Reset":\s*"(\d{13})"/, (time) => until(Number(time))],
  // MiniMax, and whoever else names the zone.
  [
    /resets? at ([\d-]{10})[T ]([\d:.]{5,12}) ?(Z|[+-]\d\d:?\d\d)/,
    (day, time, zone) => until(Date.parse(`${day}T${time}${zone}`)),
  ],
  // Z.ai, known by its code, means the time in China.
  [/"13\d\d".{0,200}reset at ([\d-]{10}) ([\d:]{8})/, (day, time) => until(Date.parse(`${day}T${time}+08:00`))],
  // OpenCode's "5 days 10 hours", and Groq's "13m45.6s".
  [/(?:resets?|try again) in ((?:[\d.]+ ?[a-z]+,? ?){1,4})/i, duration],
];

/** How long a failed response asks us to wait, from its headers or else from its body. */
export function retryAfterMs(headers: ResponseHeaders, body: string): number | undefined {
  const after = String(headers["retry-after"] ?? "");
  const hints = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    ...STATED.flatMap(([pattern, read]) => {
      const groups = pattern.exec(body)?.slice(1);
      return groups ? read(...groups) : [];
    }),
  ];
  const hint = hints.find(Number.isFinite);
  return hint === undefined ? undefined : Math.max(0, Math.round(hint));
}

/** A reset time in the past is wrong, so it is ignored. */
function until(time: number): number {
  return time > Date.now() ? time - Date.now() : Number.NaN;
}

function duration(words: string): number {
  const parts = [...words.toLowerCase().matchAll(AMOUNT)].map(
    ([, amount, unit = ""]) => Number(amount) * (unit === "ms" ? 1 : (UNIT_MS[unit.charAt(0)] ?? 0)),
  );
  return parts.length > 0 ? parts.reduce((sum, part) => sum + part) : Number.NaN;
}
