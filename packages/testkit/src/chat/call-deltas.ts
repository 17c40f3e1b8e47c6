import type { Json } from "../json.ts";
import { newId } from "../signer.ts";
import type { Answer, Exchange } from "../wire.ts";

export function callDeltas(answer: Answer, { service, model, signer, reasoningOf }: Exchange): Json[] {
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
