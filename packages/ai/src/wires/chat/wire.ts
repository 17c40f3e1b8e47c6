import { OpenAI } from "openai/client";
import { type Connection, effortFor } from "../../connection.ts";
import type { ModelRequest, ToolSpec } from "../../contract.ts";
import { portableHistory, sortedTools } from "../../history.ts";
import { memoized } from "../../memoized.ts";
import {
  type AssistantMessage,
  type ContentPart,
  callsOf,
  type JsonObject,
  type Message,
  type ToolResult,
  textOf,
} from "../../messages.ts";
import type { Quirks } from "../../profiles.ts";
import { openApiSchema, withoutRootUnion } from "../../tool-schema.ts";
import type { Wire } from "../exchange.ts";
import { chatDecoder } from "./decoder.ts";

export const wire: Wire<OpenAI.ChatCompletionCreateParamsStreaming> = {
  body: chatRequest,
  send(body, client, hold) {
    return new OpenAI(client)
      .post("/chat/completions", { body: { ...body, messages: hold(body.messages) }, stream: true })
      .asResponse();
  },
  decoder: chatDecoder,
};

type ChatMessage = OpenAI.ChatCompletionMessageParam;

const CACHE = { cache_control: { type: "ephemeral" } } as const;
/** Gemini's way to accept a call that it did not sign. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

function chatRequest(request: ModelRequest, connection: Connection): OpenAI.ChatCompletionCreateParamsStreaming {
  const { info, traits, quirks } = connection;
  const callId = quirks.mistral ? /^[a-zA-Z0-9]{9}$/ : /^[\w.:-]{1,40}$/;
  const history = portableHistory(request, info, { callId, bindsThinking: traits.claude !== undefined });
  const system: ChatMessage[] = request.system?.trim()
    ? [{ role: "system", content: request.system.toWellFormed() }]
    : [];
  const tools = sortedTools(request.tools).map((tool) => chatTool(tool, quirks));
  const messages = [...system, ...chatMessages(history, quirks)];
  // Claude caches nothing unasked, whichever gateway it is behind.
  const marks = quirks.cacheMarks ?? (traits.claude && "blocks");
  return {
    model: info.model,
    messages: marks === "blocks" ? markForCache(messages) : messages,
    ...(marks === "request" && CACHE),
    prompt_cache_key: quirks.cacheKey ? connection.conversationId : undefined,
    // vLLM refuses an empty list.
    tools: tools.length > 0 ? tools : undefined,
    stream: true,
    stream_options: quirks.mistral ? undefined : { include_usage: true },
    [traits.completionTokens ? "max_completion_tokens" : "max_tokens"]: request.maxTokens,
    temperature: traits.fixedTemperature ? undefined : request.temperature,
    ...(quirks.toolStream && tools.length > 0 && { tool_stream: true }),
    ...reasoningFields(request, connection),
  };
}

/** On the system text, on the end of this request, and where the last request ended. */
function markForCache(messages: ChatMessage[]): ChatMessage[] {
  const places = [0, messages.findLastIndex(({ role }) => role === "assistant") - 1, messages.length - 1];
  return messages.map((message, index) => {
    if (!places.includes(index)) return message;
    const parts = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
    const content = parts?.map((part, at) => (at === parts.length - 1 ? { ...part, ...CACHE } : part));
    return { ...message, content } as ChatMessage;
  });
}

function reasoningFields({ reasoning, tools }: ModelRequest, connection: Connection): JsonObject {
  const { traits, quirks } = connection;
  if (!quirks.thinking && traits.chatToolsNeedReasoningOff && tools?.length) return { reasoning_effort: "none" };
  if (!reasoning) return {};
  const effort = effortFor(reasoning, connection);
  const thinking = { type: effort === "none" ? "disabled" : "enabled" };
  switch (quirks.thinking) {
    case "deepseek":
      return { thinking, reasoning_effort: effort === "none" ? undefined : effort };
    case "switch":
      return { thinking };
    case "openrouter":
      return { reasoning: effort && { effort } };
    case "template":
      // vLLM uses no template for gpt-oss, and reads only the wire's own field.
      return {
        chat_template_kwargs: { enable_thinking: reasoning !== "off", reasoning_effort: effort },
        reasoning_effort: effort,
      };
    case "adaptive":
    case undefined:
      return { reasoning_effort: effort };
  }
}

function chatTool({ name, description, parameters }: ToolSpec, quirks: Quirks): OpenAI.ChatCompletionTool {
  const schema = withoutRootUnion(parameters);
  return {
    type: "function",
    function: { name, description, parameters: quirks.gemini ? openApiSchema(schema) : schema },
  };
}

function chatMessages(history: Message[], quirks: Quirks): ChatMessage[] {
  const messages: ChatMessage[] = [];
  // What the user says next. Many chat templates insist on turns that alternate, so neighbours are joined.
  let pending: ContentPart[] = [];
  const flush = () => {
    if (pending.length === 0) return;
    if (quirks.mistral && messages.at(-1)?.role === "tool") messages.push({ role: "assistant", content: "Noted." });
    messages.push({ role: "user", content: userContent(pending) });
    pending = [];
  };

  for (const message of history) {
    if (message.role === "user") {
      pending.push(...message.content);
    } else if (message.role === "assistant") {
      flush();
      messages.push(assistantMessage(message, quirks));
    } else {
      messages.push(toolMessage(message));
      // A tool message holds only text.
      const images = message.content.filter((part) => part.type === "image");
      if (images.length > 0) pending.push({ type: "text", text: `The image from ${message.name}:` }, ...images);
    }
  }
  flush();
  return messages;
}

function userContent(content: ContentPart[]): string | OpenAI.ChatCompletionContentPart[] {
  if (content.every((part) => part.type === "text")) return content.map((part) => part.text).join("\n\n");
  return content.map((part) =>
    part.type === "text"
      ? { type: "text", text: part.text }
      : { type: "image_url", image_url: { url: `data:${part.mediaType};base64,${part.data}` } },
  );
}

const toolMessage = memoized(
  (result: ToolResult): ChatMessage => ({
    role: "tool",
    tool_call_id: result.callId,
    content: textOf(result) || "The image follows.",
  }),
);

const assistantMessage = memoized((message: AssistantMessage, quirks: Quirks): ChatMessage => {
  const calls = callsOf(message).map(({ id, name, input, replay }, index) => ({
    id,
    type: "function" as const,
    function: { name, arguments: JSON.stringify(input) },
    extra_content: replay ?? (quirks.gemini && index === 0 ? UNSIGNED : undefined),
  }));
  // Thinking goes back in the field that it came in.
  const thinking: JsonObject = quirks.alwaysReplayThinking ? { reasoning_content: "" } : {};
  for (const part of message.content) {
    if (part.type !== "thinking" || !part.replay) continue;
    const { field, details } = part.replay;
    if (typeof field === "string") thinking[field] = `${thinking[field] ?? ""}${part.text}`;
    if (details) thinking.reasoning_details = details;
  }
  const content = (quirks.mistral && chunksWithThinking(message)) || textOf(message);
  return { role: "assistant", content, ...thinking, tool_calls: calls.length > 0 ? calls : undefined } as ChatMessage;
});

/** Mistral keeps thinking inside the content, and its models reason worse without what they thought before. */
function chunksWithThinking({ content }: AssistantMessage): JsonObject[] | undefined {
  if (!content.some((part) => part.type === "thinking" && part.text)) return undefined;
  return content.flatMap((part): JsonObject[] => {
    if (part.type === "tool_call" || !part.text) return [];
    const text = { type: "text", text: part.text };
    return [part.type === "thinking" ? { type: "thinking", thinking: [text] } : text];
  });
}
