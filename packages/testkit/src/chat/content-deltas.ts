import type { Json } from "../json.ts";
import type { Oddity } from "../oddities.ts";
import type { Service } from "../services.ts";
import { digest } from "../signer.ts";
import type { Answer, Exchange } from "../wire.ts";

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
export function contentDeltas(answer: Answer, exchange: Exchange): Json[] {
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
