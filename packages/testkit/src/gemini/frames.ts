import { isObject, type Json, parse } from "../json.ts";
import { newId } from "../signer.ts";
import type { Answer, Exchange, Frame } from "../wire.ts";
import { signed } from "./content-rules.ts";
import { geminiVersion, thinkingConfig } from "./request.ts";

const STOPS: Record<string, string> = { length: "MAX_TOKENS", refusal: "SAFETY" };

export function frames(answer: Answer, exchange: Exchange): Frame[] {
  const { body, model, service } = exchange;
  const { has, cut } = answer;
  const signs = geminiVersion(model) >= 3;
  const thoughts = thinkingConfig(body).includeThoughts ? cut(answer.thinking ?? "") : [];
  // Of parallel calls, only the first is signed.
  const calls = callParts(answer, service !== "vertex").map((part, at) =>
    signs && at === 0 ? signed(part, exchange) : part,
  );
  const said = cut(answer.text).map((text): Json[] => [{ text }]);
  const called = calls.map((part) => [part]);
  if (has("textBesideCalls")) called[0]?.unshift(...(said.pop() ?? []));
  // Without a call, the signature comes last, on text that is empty.
  const closing = signs && calls.length === 0 ? signed({ text: "" }, exchange) : { text: "" };

  const chunk = (parts: Json[], usageMetadata: Json, finishReason?: string): Frame => ({
    data: { candidates: [{ content: { role: "model", parts }, finishReason }], usageMetadata, modelVersion: model },
  });
  const usage = usageOf(answer);
  const early = service === "vertex" ? { trafficType: "ON_DEMAND" } : { promptTokenCount: usage.promptTokenCount };
  const stop = answer.stop ?? (calls.length < answer.calls.length ? "MALFORMED_FUNCTION_CALL" : "STOP");
  return [
    ...[...thoughts.map((text) => [{ text, thought: true }]), ...said, ...called].map((parts) => chunk(parts, early)),
    chunk([closing], has("usageChunk") ? early : usage, STOPS[stop] ?? stop),
    ...(has("usageChunk") ? [{ data: { usageMetadata: usage } }] : []),
  ];
}

/** Calls come whole, and one whose arguments are not an object does not come at all. */
function callParts({ calls, has }: Answer, withIds: boolean): Json[] {
  return calls.flatMap(({ id = newId(""), name, arguments: json }) => {
    const args = parse(json || "{}");
    if (!isObject(args)) return [];
    const absent = has("absentArguments") && json === "{}";
    return { functionCall: { id: withIds && !has("noId") ? id : undefined, name, args: absent ? undefined : args } };
  });
}

function usageOf({ usage: { input, output, cacheRead, cacheWrite, reasoning } }: Answer) {
  const promptTokenCount = input + cacheRead + cacheWrite;
  return {
    promptTokenCount,
    cachedContentTokenCount: cacheRead || undefined,
    candidatesTokenCount: output - reasoning,
    thoughtsTokenCount: reasoning || undefined,
    totalTokenCount: promptTokenCount + output,
  };
}
