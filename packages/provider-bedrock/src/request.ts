import type { ContentBlock, ConverseStreamRequest, ImageFormat, ToolUseBlock } from "@aws-sdk/client-bedrock-runtime";
import {
  type ContentPart,
  isJsonObject,
  type Json,
  type Message,
  type ModelInfo,
  type ModelRequest,
  type OptionalField,
  portableHistory,
  type ReplyPart,
  sortedTools,
  type ToolResult,
  withoutRootUnion,
} from "@pi2/ai";
import { type Family, familyOf } from "./family.ts";
import { bedrockTraits } from "./profile.ts";

const CACHE_POINT = { cachePoint: { type: "default" } } as const;
/** Bedrock's own default would cut a long file short, and it holds the whole limit against the rate quota. */
const CLAUDE_MAX_TOKENS = 32_000;

const modelField = (key: string) => `additionalModelRequestFields.${key}`;

export const OPTIONAL_FIELDS: OptionalField[] = [
  { refusal: /messages.*cachePoint/, paths: ["messages.*.content.*.cachePoint"] },
  { refusal: /cachePoint|prompt caching/, paths: ["system.*.cachePoint", "messages.*.content.*.cachePoint"] },
  { refusal: /beta/i, paths: [modelField("anthropic_beta")] },
  { refusal: /temperature/, paths: ["inferenceConfig.temperature"] },
  {
    // A refusal that names a message is about replayed thinking, not about the thinking setting.
    refusal: /^(?!.*messages).*(thinking|reasoning|effort|output_config)/i,
    paths: ["thinking", "output_config", "reasoningConfig", "reasoning_effort"].map(modelField),
    scope: "value",
  },
];

export function converseRequest(request: ModelRequest, info: ModelInfo): ConverseStreamRequest {
  const family = familyOf(info.model);
  const traits = bedrockTraits(info.model);
  const wantedTokens = request.maxTokens ?? (traits.claude && CLAUDE_MAX_TOKENS);
  const maxTokens = wantedTokens && Math.min(wantedTokens, traits.maxOutput ?? wantedTokens);
  const tools = sortedTools(request.tools).map(({ name, description, parameters }) => ({
    toolSpec: {
      name,
      description: description.trim() ? description : undefined,
      inputSchema: { json: withoutRootUnion(parameters) as Document },
    },
  }));

  // The ARN of an inference profile does not say which model is behind it, so any signature may be bound.
  const history = portableHistory(request, info, { callId: /^[\w-]{1,64}$/, bindsThinking: true });
  const messages = turnsOf(tools.length > 0 ? history : history.map(withCallsAsText), family);
  const marks = family.cachePoints ? [CACHE_POINT] : [];
  // The last point writes this request to the cache; the one before it sits where the last request wrote.
  const markable = messages.filter(
    ({ role, content }) => role === "user" && (family.cachePoints === "any" || !content[0]?.toolResult),
  );
  for (const turn of markable.slice(-2)) turn.content.push(...marks);
  const modelFields = {
    ...family.thinking?.(request.reasoning, traits, maxTokens ?? 0),
    ...(family.toolBetas && tools.length > 0 && { anthropic_beta: family.toolBetas }),
  };

  return {
    modelId: info.model,
    // The tools come before the system text in the cached prefix, so this point covers both.
    system: request.system?.trim() ? [{ text: request.system.toWellFormed() }, ...marks] : undefined,
    toolConfig: tools.length > 0 ? { tools } : undefined,
    messages,
    inferenceConfig: { maxTokens, temperature: traits.fixedTemperature ? undefined : request.temperature },
    additionalModelRequestFields: Object.keys(modelFields).length > 0 ? (modelFields as Document) : undefined,
  };
}

/** The SDK's name for JSON. */
export type Document = Exclude<ToolUseBlock["input"], undefined>;

interface Turn {
  role: "user" | "assistant";
  content: ContentBlock[];
}

/** Takes a portable history, and gives turns that alternate. */
function turnsOf(history: Message[], { richResults = false }: Pick<Family, "richResults">): Turn[] {
  const turns: Turn[] = [];
  /** Images that their results may not hold. They follow the last result. */
  const displaced: ContentPart[] = [];

  function add(role: Turn["role"], content: ContentBlock[]): void {
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else turns.push({ role, content });
  }
  function say(content: ContentPart[]): void {
    if (!richResults && turns.at(-1)?.content[0]?.toolResult) add("assistant", [{ text: "Noted." }]);
    add("user", content.map(contentBlock));
  }

  for (const [index, message] of history.entries()) {
    if (message.role === "user") say(message.content);
    else if (message.role === "assistant") add("assistant", message.content.flatMap(replyBlock));
    else {
      const holdsImages = richResults && !message.isError;
      const kept = message.content.filter((part) => holdsImages || part.type === "text");
      displaced.push(...message.content.filter((part) => !kept.includes(part)));
      add("user", [resultBlock({ ...message, content: kept }, richResults)]);
      if (displaced.length > 0 && history[index + 1]?.role !== "tool") say(displaced.splice(0));
    }
  }
  return turns;
}

/** Bedrock refuses calls and results in a request that offers no tools, such as one for a summary. */
function withCallsAsText(message: Message): Message {
  const note = (text: string) => ({ type: "text", text: `[${text}]` }) as const;
  if (message.role === "user") return message;
  if (message.role === "tool") {
    const heading = note(`${message.isError ? "Error" : "Result"} from ${message.name}`);
    return { role: "user", content: [heading, ...message.content] };
  }
  const content = message.content.map((part) =>
    part.type === "tool_call" ? note(`Called ${part.name} with ${JSON.stringify(part.input)}`) : part,
  );
  return { ...message, content };
}

function resultBlock({ callId, content, isError }: ToolResult, takesStatus: boolean): ContentBlock {
  return {
    toolResult: {
      toolUseId: callId,
      content: content.length > 0 ? content.map(contentBlock) : [{ text: "The image follows." }],
      status: takesStatus && isError ? "error" : undefined,
    },
  };
}

function contentBlock(part: ContentPart) {
  if (part.type === "text") return { text: part.text };
  const format = part.mediaType.replace("image/", "") as ImageFormat;
  return { image: { format, source: { bytes: Buffer.from(part.data, "base64") } } };
}

function replyBlock(part: ReplyPart): ContentBlock | [] {
  if (part.type === "text") return { text: part.text };
  if (part.type === "tool_call")
    return { toolUse: { toolUseId: part.id, name: part.name, input: withoutEmptyKeys(part.input) } };
  const { signature, redacted } = part.replay ?? {};
  if (typeof redacted === "string") return { reasoningContent: { redactedContent: Buffer.from(redacted, "base64") } };
  // Of the models that do not sign their thinking, some refuse to be sent it.
  return typeof signature === "string" ? { reasoningContent: { reasoningText: { text: part.text, signature } } } : [];
}

/** A model may write `{"": …}`, which Bedrock delivers but will not take back. */
function withoutEmptyKeys(value: Json = null): Document {
  if (Array.isArray(value)) return value.map((item) => withoutEmptyKeys(item));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (key ? [[key, withoutEmptyKeys(item)]] : [])),
  );
}
