import { OpenAI } from "openai/client";
import { type Connection, effortFor } from "../../connection.ts";
import type { ModelRequest } from "../../contract.ts";
import { portableHistory, sortedTools } from "../../history.ts";
import { memoized } from "../../memoized.ts";
import { type AssistantMessage, type ContentPart, type ToolResult, textOf, type UserMessage } from "../../messages.ts";
import { withoutRootUnion } from "../../tool-schema.ts";
import type { Wire } from "../exchange.ts";
import { responsesDecoder } from "./decoder.ts";

export const wire: Wire<OpenAI.Responses.ResponseCreateParamsStreaming> = {
  body: responsesRequest,
  send({ input, ...body }, client, hold) {
    return new OpenAI(client)
      .post("/responses", { body: { ...body, input: Array.isArray(input) ? hold(input) : input }, stream: true })
      .asResponse();
  },
  decoder: responsesDecoder,
};

type Item = OpenAI.Responses.ResponseInputItem;

const MIN_OUTPUT_TOKENS = 16;

function responsesRequest(
  request: ModelRequest,
  connection: Connection,
): OpenAI.Responses.ResponseCreateParamsStreaming {
  const { info, traits, subscription } = connection;
  const usedIds = new Set<unknown>();
  const input = portableHistory(request, info, { callId: /^[\w-]{1,64}$/ }).flatMap((message) =>
    message.role === "assistant" ? replyItems(message, keepsIds(message, usedIds)) : inputItems(message),
  );
  const tools = sortedTools(request.tools).map(({ name, description, parameters }) => ({
    type: "function" as const,
    name,
    description,
    parameters: withoutRootUnion(parameters),
    // Strict is the default, and it makes every parameter required.
    strict: false,
  }));
  const effort = effortFor(request.reasoning, connection);
  const reasons = effort !== undefined || Boolean(traits.efforts?.length);
  // A ChatGPT sign-in takes tools only as an input item, and no output limit or temperature.
  if (subscription && tools.length > 0) input.unshift({ type: "additional_tools", role: "developer", tools });
  const byKeyOnly = {
    tools: tools.length > 0 ? tools : undefined,
    max_output_tokens: request.maxTokens && Math.max(request.maxTokens, MIN_OUTPUT_TOKENS),
    temperature: traits.fixedTemperature ? undefined : request.temperature,
  };
  return {
    model: info.model,
    instructions: request.system?.trim() ? request.system.toWellFormed() : undefined,
    input,
    stream: true,
    store: false,
    prompt_cache_key: connection.conversationId,
    ...(!subscription && byKeyOnly),
    ...(reasons && {
      reasoning: { effort, summary: effort === "none" ? undefined : "auto" },
      include: ["reasoning.encrypted_content"],
    }),
  };
}

const inputItems = memoized((message: UserMessage | ToolResult): Item[] => {
  if (message.role === "user") return [{ type: "message", role: "user", content: message.content.map(inputPart) }];
  const onlyText = message.content.every((part) => part.type === "text");
  return [
    {
      type: "function_call_output",
      call_id: message.callId,
      output: onlyText ? textOf(message) : message.content.map(inputPart),
    },
  ];
});

function inputPart(part: ContentPart): OpenAI.Responses.ResponseInputText | OpenAI.Responses.ResponseInputImage {
  if (part.type === "text") return { type: "input_text", text: part.text };
  return { type: "input_image", detail: "auto", image_url: `data:${part.mediaType};base64,${part.data}` };
}

/** Reasoning that nothing follows is refused. */
const sentParts = ({ content }: AssistantMessage) =>
  content.slice(0, content.findLastIndex((part) => part.type !== "thinking") + 1);

/** A reasoning item and the items after it need each other, by id. So they go back all together, or all without ids. */
function keepsIds(message: AssistantMessage, usedIds: Set<unknown>): boolean {
  return sentParts(message).every(({ type, replay }) => {
    const usable = typeof replay?.id === "string" && replay.id.length <= 64 && !usedIds.has(replay.id);
    usedIds.add(replay?.id);
    return usable && (type !== "thinking" || replay?.encrypted_content);
  });
}

const replyItems = memoized((message: AssistantMessage, whole: boolean): Item[] => {
  return sentParts(message).flatMap((part): Item | [] => {
    const kept = whole ? part.replay : { phase: part.replay?.phase };
    if (part.type === "thinking") return whole ? (kept as unknown as OpenAI.Responses.ResponseReasoningItem) : [];
    if (part.type === "tool_call") {
      return {
        ...kept,
        type: "function_call",
        call_id: part.id,
        name: part.name,
        arguments: JSON.stringify(part.input),
      };
    }
    const content: OpenAI.Responses.ResponseOutputText[] = [{ type: "output_text", text: part.text, annotations: [] }];
    return { ...kept, type: "message", role: "assistant", content } as OpenAI.Responses.ResponseOutputMessage;
  });
});
