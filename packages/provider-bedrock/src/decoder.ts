import type { ContentBlockDelta, ConverseStreamOutput } from "@aws-sdk/client-bedrock-runtime";
import { applyStopReason, type Draft, type Reply } from "@pi2/ai";

/** Maps Bedrock's own stop reasons to the common ones. */
const REASONS: Record<string, string> = {
  content_filtered: "refusal",
  guardrail_intervened: "refusal",
  malformed_model_output: "malformed_response",
  malformed_tool_use: "malformed_function_call",
};

export class ConverseDecoder {
  readonly #reply: Reply;
  readonly #blocks = new Map<number | undefined, Draft>();

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  event({ contentBlockStart: opened, contentBlockDelta: more, messageStop, metadata }: ConverseStreamOutput): void {
    const reply = this.#reply;
    if (opened?.start?.toolUse) {
      const { toolUseId: id, name } = opened.start.toolUse;
      this.#blocks.set(opened.contentBlockIndex, reply.begin("tool_call", { id, name }));
    }
    if (more?.delta) this.#delta(more.contentBlockIndex, more.delta);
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
  }

  #delta(index: number | undefined, { text, toolUse, reasoningContent }: ContentBlockDelta): void {
    const call = toolUse && this.#blocks.get(index);
    if (call) this.#reply.append(call, toolUse.input ?? "");
    if (text) this.#reply.append(this.#prose(index, "text"), text);
    if (!reasoningContent) return;
    const { text: thought = "", signature, redactedContent } = reasoningContent;
    const draft = this.#prose(index, "thinking");
    this.#reply.append(draft, thought);
    if (signature) draft.replay = { signature: `${draft.replay?.signature ?? ""}${signature}` };
    if (redactedContent) {
      const before = Buffer.from(String(draft.replay?.redacted ?? ""), "base64");
      draft.replay = { redacted: Buffer.concat([before, redactedContent]).toString("base64") };
    }
  }

  /** Only a call has a start event; other blocks begin with their first delta. */
  #prose(index: number | undefined, kind: "text" | "thinking"): Draft {
    const known = this.#blocks.get(index);
    const draft = known?.kind === kind ? known : this.#reply.begin(kind);
    this.#blocks.set(index, draft);
    return draft;
  }
}
