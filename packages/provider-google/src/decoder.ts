import type { GenerateContentResponse, GenerateContentResponseUsageMetadata, Part } from "@google/genai/web";
import { applyStopReason, classifyFailure, type Draft, type Reply, type Usage } from "@pi2/ai";

/** Maps Gemini's own stop reasons to the common ones. */
const REASONS: Record<string, string> = {
  BLOCKLIST: "refusal",
  IMAGE_PROHIBITED_CONTENT: "refusal",
  IMAGE_RECITATION: "refusal",
  IMAGE_SAFETY: "refusal",
  LANGUAGE: "refusal",
  PROHIBITED_CONTENT: "refusal",
  SPII: "refusal",
  OTHER: "error",
  CONTINUATION: "length",
  TOO_MANY_TOOL_CALLS: "malformed_function_call",
  UNEXPECTED_TOOL_CALL: "malformed_function_call",
};

type Chunk = GenerateContentResponse & { error?: unknown };

export function geminiDecoder(reply: Reply) {
  /** The open text or thinking. */
  let prose: Draft | undefined;

  function addCall({ functionCall: { id, name, args = {} } = {}, thoughtSignature: signature }: Part): void {
    const draft = reply.begin("tool_call", { id, name });
    reply.append(draft, JSON.stringify(args));
    // A service that gives calls no id refuses one, so only its own goes back.
    if (id || signature) draft.replay = { id, signature };
    prose = undefined;
  }

  /** Pieces of text are joined, so a signature comes with the span of the piece that carried it. */
  function addText({ text = "", thought, thoughtSignature: signature }: Part): void {
    const kind = thought ? "thinking" : "text";
    if (prose?.kind !== kind || (signature && prose.replay)) prose = reply.begin(kind);
    const from = prose.text.length;
    reply.append(prose, text);
    if (signature) prose.replay = { signature, from, to: from + text.length };
  }

  return function chunk({ candidates, usageMetadata, promptFeedback, error }: Chunk): void {
    if (error) throw classifyFailure({ body: { error } });
    const { content, finishReason } = candidates?.[0] ?? {};
    // Vertex sends the field with every chunk, and the counts only with the last.
    if (usageMetadata?.promptTokenCount) reply.usage = usageOf(usageMetadata);
    for (const part of content?.parts ?? []) {
      if (part.functionCall) addCall(part);
      else if (part.text || part.thoughtSignature) addText(part);
    }
    if (promptFeedback?.blockReason) reply.ending = "refusal";
    else if (finishReason) applyStopReason(reply, REASONS[finishReason] ?? finishReason);
  };
}

function usageOf(counts: GenerateContentResponseUsageMetadata): Usage {
  const {
    promptTokenCount = 0,
    cachedContentTokenCount = 0,
    candidatesTokenCount = 0,
    thoughtsTokenCount = 0,
  } = counts;
  return {
    input: Math.max(0, promptTokenCount - cachedContentTokenCount),
    output: candidatesTokenCount + thoughtsTokenCount,
    cacheRead: cachedContentTokenCount,
    cacheWrite: 0,
  };
}
