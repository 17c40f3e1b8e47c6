import type { Anthropic } from "@anthropic-ai/sdk";
import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import type { Connection } from "../../connection.ts";
import type { ModelRequest, Reasoning } from "../../contract.ts";
import { portableHistory, sortedTools } from "../../history.ts";
import { memoized } from "../../memoized.ts";
import type { ContentPart, Message, ReplyPart } from "../../messages.ts";
import { withoutRootUnion } from "../../tool-schema.ts";
import { nearestEffort } from "../../traits.ts";
import type { Wire } from "../exchange.ts";
import { messagesDecoder } from "./decoder.ts";

export const wire: Wire<ReturnType<typeof messagesRequest>> = {
  body: messagesRequest,
  send(body, client, hold) {
    // The base client leaves the rest of the API unloaded, and prints no warnings of its own about old models.
    return new BaseAnthropic({ ...client, streamIdleTimeout: null, openTelemetry: false })
      .post("/v1/messages", { body: { ...body, messages: hold(body.messages) }, stream: true })
      .asResponse();
  },
  decoder: messagesDecoder,
};

type Params = Anthropic.MessageCreateParamsStreaming;
type Block = Anthropic.ContentBlockParam;
type Turn = { role: "user" | "assistant"; content: Block[] };

const CACHE = { cache_control: { type: "ephemeral" } } as const;
const MIN_BUDGET = 1024;
const BUDGETS = { minimal: MIN_BUDGET, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576, max: 32_768 };

/** `temperature` is never sent: current Claude models refuse it, and DeepSeek ignores it while thinking. */
function messagesRequest(request: ModelRequest, connection: Connection): Params {
  const { info, traits } = connection;
  const maxTokens = request.maxTokens ?? defaultMaxTokens(connection);
  const thinking = thinkingFields(request.reasoning, maxTokens, connection);
  const history = portableHistory(request, info, {
    callId: /^[\w-]{1,64}$/,
    bindsThinking: traits.claude !== undefined,
  });
  const tools = sortedTools(request.tools).map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: withoutRootUnion(parameters),
    // Else Claude is silent while it writes a large call, for longer than we wait.
    eager_input_streaming: traits.claude && true,
  }));
  return {
    model: info.model,
    max_tokens: maxTokens,
    // The tools come before the system text in the cached prefix, so this mark covers both.
    system: request.system?.trim() ? [{ type: "text", text: request.system.toWellFormed(), ...CACHE }] : undefined,
    tools: tools.length > 0 ? tools : undefined,
    messages: markForCache(turnsOf(history, connection)),
    stream: true,
    ...thinking,
  };
}

/** The field is required, and some servers count it against the window. */
function defaultMaxTokens({ info, traits }: Connection): number {
  return Math.min(traits.maxOutput ?? 16_384, 64_000, Math.ceil((info.contextWindow ?? Number.POSITIVE_INFINITY) / 5));
}

function thinkingFields(
  wanted: Reasoning | undefined,
  maxTokens: number,
  { traits, quirks }: Connection,
): Partial<Params> {
  const accepted = traits.efforts ?? quirks.efforts;
  const level = accepted ? nearestEffort(wanted, accepted) : wanted;
  if (level === "off") return { thinking: { type: "disabled" } };
  const effort = level && { output_config: { effort: level === "minimal" ? "low" : level } as const };
  if (traits.claude === "adaptive" && (level || !accepted?.includes("off"))) {
    // Without `display` the text is withheld, and with it Sonnet's remarks between calls.
    return { thinking: { type: "adaptive", display: "summarized" }, ...effort };
  }
  if (!level) return {};
  if (quirks.thinking === "adaptive") return { thinking: { type: "adaptive" }, ...effort };
  const budget = Math.min(BUDGETS[level], Math.floor(maxTokens * 0.75));
  const enabled = { thinking: { type: "enabled", budget_tokens: budget } } as const;
  // DeepSeek ignores the budget, and reads the effort.
  if (quirks.thinking === "deepseek") return { ...enabled, ...effort };
  return budget >= MIN_BUDGET ? enabled : {};
}

function turnsOf(history: Message[], connection: Connection): Turn[] {
  const turns: Turn[] = [];
  for (const message of history) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = blocksOf(message, connection);
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else turns.push({ role, content: [...content] });
  }
  return turns;
}

const blocksOf = memoized((message: Message, { traits, quirks }: Connection): readonly Block[] => {
  if (message.role === "user") return message.content.map(contentBlock);
  if (message.role === "tool") {
    // An error result may hold only text.
    const parts = message.content.filter((part) => !message.isError || part.type === "text");
    const content = parts.length > 0 ? parts.map(contentBlock) : "Failed.";
    return [{ type: "tool_result", tool_use_id: message.callId, content, is_error: message.isError || undefined }];
  }
  const blocks = message.content.flatMap((part) => replyBlock(part, traits.claude !== undefined));
  if (quirks.alwaysReplayThinking && !blocks.some((block) => block.type === "thinking")) {
    blocks.unshift({ type: "thinking", thinking: "", signature: "" });
  }
  return blocks;
});

function contentBlock(part: ContentPart): Anthropic.TextBlockParam | Anthropic.ImageBlockParam {
  if (part.type === "text") return { type: "text", text: part.text };
  return { type: "image", source: { type: "base64", media_type: part.mediaType, data: part.data } };
}

function replyBlock(part: ReplyPart, mustBeSigned: boolean): Block | [] {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.type === "tool_call") return { type: "tool_use", id: part.id, name: part.name, input: part.input };
  const { redacted, signature = "" } = part.replay ?? {};
  if (typeof redacted === "string") return { type: "redacted_thinking", data: redacted };
  return signature || !mustBeSigned ? { type: "thinking", thinking: part.text, signature: String(signature) } : [];
}

/** The last mark writes this request to the cache; the one before it sits where the last request wrote. */
function markForCache(turns: Turn[]): Turn[] {
  for (const turn of [turns.at(-1), turns.at(-3)]) {
    // A copy, since the block itself is sent again without the mark.
    const last = turn?.content.pop();
    if (last) turn?.content.push({ ...last, ...CACHE });
  }
  return turns;
}
