import { type Json, object, objects } from "../json.ts";
import type { Exchange } from "../wire.ts";

const BLOCKS: Record<string, (value: Json, block: Json) => Json> = {
  text: (_, { text }) => ({ type: "text", text }),
  json: (value) => ({ type: "text", text: JSON.stringify(value) }),
  image: ({ format, source }) => ({
    type: "image",
    source: { type: "base64", media_type: `image/${format}`, data: object(source).bytes },
  }),
  toolUse: ({ toolUseId, name, input }) => ({ type: "tool_use", id: toolUseId, name, input }),
  toolResult: ({ toolUseId, content, status }) => ({
    type: "tool_result",
    tool_use_id: toolUseId,
    content: blocksOf(content),
    is_error: status === "error",
  }),
  reasoningContent: ({ reasoningText, redactedContent }) =>
    redactedContent
      ? { type: "redacted_thinking", data: redactedContent }
      : { type: "thinking", thinking: object(reasoningText).text, signature: object(reasoningText).signature },
  toolSpec: ({ name, description, inputSchema }) => ({ name, description, input_schema: object(inputSchema).json }),
};

function blocksOf(content: unknown): Json[] {
  const blocks: Json[] = [];
  for (const block of objects(content)) {
    const [kind = ""] = Object.keys(block);
    if (kind === "cachePoint") Object.assign(blocks.at(-1) ?? {}, { cache_control: { type: "ephemeral" } });
    else blocks.push(BLOCKS[kind]?.(object(block[kind]), block) ?? { type: kind });
  }
  return blocks;
}

export function messagesBody(body: Json): Json {
  const { maxTokens = 4096, temperature, topP } = object(body.inferenceConfig);
  return {
    max_tokens: maxTokens,
    temperature,
    top_p: topP,
    stream: true,
    system: blocksOf(body.system),
    tools: blocksOf(object(body.toolConfig).tools),
    messages: objects(body.messages).map(({ role, content }) => ({ role, content: blocksOf(content) })),
    ...object(body.additionalModelRequestFields),
  };
}

/** Bedrock hands a request on to Claude as Messages, so the rules and signatures of that wire serve here too. */
export function asMessages(exchange: Exchange): Exchange {
  const headers = { "anthropic-version": "2023-06-01" };
  return { ...exchange, service: "generic", headers, body: messagesBody(exchange.body) };
}
