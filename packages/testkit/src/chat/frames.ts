import { type Json, object } from "../json.ts";
import type { Oddity } from "../oddities.ts";
import type { Service } from "../services.ts";
import { digest, newId } from "../signer.ts";
import { type Answer, billedCost, type Exchange, type Frame } from "../wire.ts";

const STOPS: Record<string, string> = { refusal: "content_filter" };
// Gemini adds its own reason after a colon.
const GEMINI_STOPS: Record<string, string> = {
  refusal: "content_filter: PROHIBITED_CONTENT",
  MALFORMED_FUNCTION_CALL: "function_call_filter: MALFORMED_FUNCTION_CALL",
};
// These report usage unasked; the others need `stream_options.include_usage`.
const ALWAYS_USAGE: Service[] = ["deepseek", "mistral", "openrouter"];
const USAGE_WITH_FINISH: Service[] = ["generic", "deepseek", "mistral", "gemini"];

export function frames(answer: Answer, exchange: Exchange): Frame[] {
  const { body, model, service } = exchange;
  const head = { id: newId("chatcmpl-"), object: "chat.completion.chunk", created: 1_700_000_000, model };
  const chunk = (choice: Json, more?: Json): Frame => ({
    data: { ...head, choices: [{ index: 0, delta: {}, finish_reason: null, ...choice }], ...more },
  });

  const content = contentDeltas(answer, exchange);
  const calls = callDeltas(answer, exchange);
  if (answer.has("textBesideCalls") && answer.text && calls[0]) calls[0] = { ...content.pop(), ...calls[0] };
  const blank = answer.has("emptyReasoning") ? { reasoning_content: "" } : undefined;
  const opener = { role: "assistant", content: "", ...(service === "deepseek" && { reasoning_content: "" }) };
  const out = [opener, ...content, ...calls].map((delta) => chunk({ delta: { ...blank, ...delta } }));

  const endsInCalls = calls.length > 0 && !answer.has("stopWithCalls") && service !== "gemini";
  const stop = answer.stop ?? (endsInCalls ? "tool_calls" : "stop");
  const finish = finishOf(stop, service);
  if (answer.has("doubleFinish")) out.push(chunk(finish));

  const usage = usageOf(answer, service);
  if (!ALWAYS_USAGE.includes(service) && object(body.stream_options).include_usage !== true) out.push(chunk(finish));
  else if (answer.has("usageInChoice")) out.push(chunk({ ...finish, usage }));
  else if (USAGE_WITH_FINISH.includes(service) && !answer.has("usageChunk")) out.push(chunk(finish, { usage }));
  else out.push(chunk(finish), { data: { ...head, choices: [], usage } });

  if (!answer.has("noTerminator")) out.push({ data: "[DONE]" });
  return out;
}

function finishOf(stop: string, service: Service): Json {
  // OpenRouter calls Gemini's failures a stop: @earendil-works/pi-ai 1.11, utils/openrouter-finish-reason.js.
  if (service === "openrouter" && stop.startsWith("MALFORMED_"))
    return { finish_reason: "stop", native_finish_reason: stop };
  return { finish_reason: (service === "gemini" && GEMINI_STOPS[stop]) || (STOPS[stop] ?? stop) };
}

function usageOf(answer: Answer, service: Service): Json {
  const { input, output, cacheRead, cacheWrite, reasoning } = answer.usage;
  const prompt = input + cacheRead + cacheWrite;
  const totals = {
    prompt_tokens: prompt,
    // xAI counts reasoning apart from the completion, and Gemini only in the total.
    completion_tokens: service === "grok" || service === "gemini" ? output - reasoning : output,
    total_tokens: prompt + output,
    completion_tokens_details: service === "gemini" ? undefined : { reasoning_tokens: reasoning },
    ...billedCost(answer.usage, service),
  };
  if (service === "deepseek") {
    return { ...totals, prompt_cache_hit_tokens: cacheRead, prompt_cache_miss_tokens: prompt - cacheRead };
  }
  if (answer.has("usageInChoice")) {
    return { ...totals, cached_tokens: cacheRead, prompt_tokens_details: { cache_write_tokens: cacheWrite } };
  }
  return { ...totals, prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite } };
}

type ThinkingDelta = (text: string) => Json;

const BY_ODDITY: [Oddity, ThinkingDelta][] = [
  ["duplicateReasoning", (text) => ({ reasoning_content: text, reasoning: text })],
  ["reasoningField", (text) => ({ reasoning: text })],
  ["reasoningTextField", (text) => ({ reasoning_text: text })],
];

const DETAIL = { type: "reasoning.text", format: "anthropic-claude-v1", index: 0 };

const BY_SERVICE: Partial<Record<Service, ThinkingDelta>> = {
  ollama: (text) => ({ reasoning: text }),
  openrouter: (text) => ({ reasoning: text }),
  mistral: (text) => ({ content: [{ type: "thinking", thinking: [{ type: "text", text }] }] }),
};

/** The thinking, then the text. */
function contentDeltas(answer: Answer, exchange: Exchange): Json[] {
  const { thinking = "", text, cut, has } = answer;
  const content = (piece: string) => ({ content: piece });
  if (thinking && (has("thinkTags") || has("thinkTagsNoOpener"))) {
    const opener = has("thinkTagsNoOpener") ? [] : ["<th", "ink>"];
    return [...opener, ...cut(thinking), "</th", "ink>", ...cut(text)].map(content);
  }

  const encode: ThinkingDelta =
    BY_ODDITY.find(([oddity]) => has(oddity))?.[1] ??
    BY_SERVICE[exchange.service] ??
    ((piece) => ({ reasoning_content: piece }));
  if (exchange.service !== "openrouter") return [...cut(thinking).map(encode), ...cut(text).map(content)];
  return [
    ...cut(thinking).map((piece) => ({ ...encode(piece), reasoning_details: [{ ...DETAIL, text: piece }] })),
    ...signedDetails(answer, exchange).map((detail) => ({ reasoning_details: [detail] })),
    ...cut(text).map(content),
  ];
}

function signedDetails({ thinking = "", redactedThinking = false }: Answer, { signer }: Exchange): Json[] {
  const token = signer.seal({ text: digest(thinking), tokens: Number(thinking !== "") + Number(redactedThinking) });
  return [
    ...(thinking ? [{ ...DETAIL, signature: token }] : []),
    ...(redactedThinking ? [{ ...DETAIL, type: "reasoning.encrypted", index: 1, data: token }] : []),
  ];
}

function callDeltas(answer: Answer, { service, model, signer, reasoningOf }: Exchange): Json[] {
  const { has } = answer;
  const noIndex = has("noIndex") || service === "gemini";
  let drift = 0;
  const indexOf = (position: number) => {
    if (noIndex) return undefined;
    if (has("driftingIndex")) return drift++;
    return has("sharedIndex") ? 0 : position;
  };

  const fragments = answer.calls.flatMap((call, position): Json[] => {
    const given = call.id ?? (service === "mistral" ? newId("", 9) : newId("call_"));
    const id = has("noId") ? undefined : has("emptyId") ? "" : given;
    if (answer.thinking || answer.redactedThinking) reasoningOf.set(`${model} ${given}`, "reasoning_details");

    const absent = has("absentArguments") && call.arguments === "{}";
    const pieces = noIndex || service === "mistral" ? [call.arguments] : ["", ...answer.cut(call.arguments)];
    const [opening, ...rest] = absent ? [] : pieces;
    // Of parallel calls, Gemini signs only the first.
    const signed = service === "gemini" && position === 0;
    return [
      {
        index: indexOf(position),
        id,
        type: "function",
        function: { name: call.name, arguments: opening },
        extra_content: signed ? { google: { thought_signature: signer.seal({ model }) } } : undefined,
      },
      ...rest.map((piece) => ({
        index: indexOf(position),
        id: has("repeatedId") || has("driftingIndex") || has("emptyId") ? id : undefined,
        function: { name: has("repeatedName") ? call.name : undefined, arguments: piece },
      })),
    ];
  });
  return fragments.map((fragment) => ({ tool_calls: [fragment] }));
}
