import type { ContentBlockDelta, ConverseStreamOutput } from "@aws-sdk/client-bedrock-runtime";
import { applyStopReason, classifyFailure, connectionError, type Draft, type ProviderError, type Reply } from "@pi2/ai";

/** Maps Bedrock's own stop reasons to the common ones. */
const REASONS: Record<string, string> = {
  content_filtered: "refusal",
  guardrail_intervened: "refusal",
  malformed_model_output: "malformed_response",
  malformed_tool_use: "malformed_function_call",
};

export function converseDecoder(reply: Reply) {
  const blocks = new Map<number | undefined, Draft>();

  function delta(index: number | undefined, { text, toolUse, reasoningContent }: ContentBlockDelta): void {
    const call = toolUse && blocks.get(index);
    if (call) reply.append(call, toolUse.input ?? "");
    if (text) reply.append(prose(index, "text"), text);
    if (!reasoningContent) return;
    const { text: thought = "", signature, redactedContent } = reasoningContent;
    const draft = prose(index, "thinking");
    reply.append(draft, thought);
    if (signature) draft.replay = { signature: `${draft.replay?.signature ?? ""}${signature}` };
    if (redactedContent) {
      const before = Buffer.from(String(draft.replay?.redacted ?? ""), "base64");
      draft.replay = { redacted: Buffer.concat([before, redactedContent]).toString("base64") };
    }
  }

  /** Only a call has a start event; other blocks begin with their first delta. */
  function prose(index: number | undefined, kind: "text" | "thinking"): Draft {
    const known = blocks.get(index);
    const draft = known?.kind === kind ? known : reply.begin(kind);
    blocks.set(index, draft);
    return draft;
  }

  return function event({
    contentBlockStart: opened,
    contentBlockDelta: more,
    messageStop,
    metadata,
  }: ConverseStreamOutput): void {
    if (opened?.start?.toolUse) {
      const { toolUseId: id, name } = opened.start.toolUse;
      blocks.set(opened.contentBlockIndex, reply.begin("tool_call", { id, name }));
    }
    if (more?.delta) delta(more.contentBlockIndex, more.delta);
    const reason = messageStop && (messageStop.stopReason ?? "end_turn");
    if (reason) applyStopReason(reply, REASONS[reason] ?? reason);
    if (metadata?.usage) {
      const { inputTokens = 0, outputTokens = 0, cacheReadInputTokens = 0, cacheWriteInputTokens = 0 } = metadata.usage;
      reply.usage = {
        input: inputTokens,
        output: outputTokens,
        cacheRead: cacheReadInputTokens,
        cacheWrite: cacheWriteInputTokens,
      };
    }
  };
}

/** Inside a stream an exception has only its name. These are the statuses that it has outside. */
const STATUSES: Record<string, number> = {
  accessdeniedexception: 403,
  throttlingexception: 429,
  validationexception: 400,
};

/** Classifies what the SDK throws while it reads a stream. */
export function streamError(error: unknown, peer: string): ProviderError {
  const { name, message } = error as Error;
  if (!name.endsWith("Exception")) return connectionError(error, peer);
  return classifyFailure({ status: STATUSES[name.toLowerCase()], body: { message } });
}
