import { isImage } from "../images.ts";
import { isObject, type Json, object, objects, oneOf, string, unknownKey } from "../json.ts";
import { each, only, type Rules, repeated } from "../rule.ts";
import {
  ANTHROPIC_HOSTS,
  allBlocks,
  blocksOf,
  blocksOfType,
  claude,
  eachBlock,
  eachMessage,
  isThinking,
} from "./request.ts";

const BLOCK_FIELDS: Record<string, string[]> = {
  text: ["text", "citations", "cache_control"],
  image: ["source", "cache_control"],
  document: ["source", "title", "context", "citations", "cache_control"],
  thinking: ["thinking", "signature"],
  redacted_thinking: ["data"],
  tool_use: ["id", "name", "input", "caller", "toolset_name", "cache_control"],
  tool_result: ["tool_use_id", "content", "is_error", "status", "toolset_name", "cache_control"],
};
const BLOCKS_BY_ROLE: Record<string, string[]> = {
  user: ["text", "image", "document", "tool_result"],
  assistant: ["text", "thinking", "redacted_thinking", "tool_use"],
};

const messageAt = (body: Json, index: number) => blocksOf(object(Object(body.messages)[index]).content);
const callIds = (blocks: Json[]) => blocks.filter(({ type }) => type === "tool_use").map(({ id }) => id);

/** The ids of the results that come before any other block. */
function leadingResults(blocks: Json[]): unknown[] {
  const end = blocks.findIndex(({ type }) => type !== "tool_result");
  return blocks.slice(0, end < 0 ? undefined : end).map((block) => block.tool_use_id);
}

export const CONTENT_RULES: Rules = {
  messages: ({ body }) => objects(body.messages).length === 0 && "messages: at least one message is required",
  role: eachMessage(({ role }) => !oneOf(role, ["user", "assistant"]) && `messages: Unexpected role "${role}".`),
  emptyMessage: eachMessage(
    ({ blocks }, index) => blocks.length === 0 && `messages.${index}: all messages must have non-empty content`,
  ),
  blockType: eachMessage(({ blocks, role }, index) =>
    each(
      blocks,
      ({ type }) =>
        !BLOCKS_BY_ROLE[string(role)]?.includes(string(type)) &&
        `messages.${index}: \`${type}\` blocks are not permitted in \`${role}\` messages`,
    ),
  ),
  blockField: {
    only: ANTHROPIC_HOSTS,
    check: ({ body }) =>
      each(allBlocks(body), ([path, block]) => {
        const key = unknownKey(block, ["type", ...(BLOCK_FIELDS[string(block.type)] ?? [])]);
        return key && `${path}.${block.type}.${key}: Extra inputs are not permitted`;
      }),
  },
  emptyText: eachBlock("text", ({ text }, path) => !string(text) && `${path}: text content blocks must be non-empty`),
  blankText: eachBlock(
    "text",
    ({ text }, path) => !string(text).trim() && `${path}: text content blocks must contain non-whitespace text`,
  ),
  image: eachBlock("image", (block, path) => {
    const { type, media_type, data } = object(block.source);
    return type !== "url" && !isImage(string(media_type), string(data)) && `${path}.image: Could not process image`;
  }),
  callId: eachBlock(
    "tool_use",
    ({ id }, path) =>
      (!/^[a-zA-Z0-9_-]+$/.test(string(id)) && `${path}.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'`) ||
      (string(id).length > 64 && `${path}.tool_use.id: String should have at most 64 characters`),
  ),
  duplicateCallId: ({ body }) => {
    const [path] = repeated(blocksOfType(body, "tool_use"), ([, { id }]) => id) ?? [];
    return path && `${path}: \`tool_use\` ids must be unique`;
  },
  callName: eachBlock(
    "tool_use",
    ({ name }, path) =>
      !/^.{1,200}$/s.test(string(name)) && `${path}.tool_use.name: String should have 1 to 200 characters`,
  ),
  callInput: eachBlock(
    "tool_use",
    ({ input }, path) => !isObject(input) && `${path}.tool_use.input: Input should be a valid dictionary`,
  ),
  unansweredCall: eachMessage(({ blocks }, index, { body }) => {
    const answered = leadingResults(messageAt(body, index + 1));
    const open = callIds(blocks).filter((id) => !answered.includes(id));
    return (
      open.length > 0 &&
      `messages.${index}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${open.join(", ")}. Each \`tool_use\` block must have a corresponding \`tool_result\` block in the next message.`
    );
  }),
  orphanResult: eachMessage(({ blocks }, index, { body }) => {
    const open = new Set(callIds(messageAt(body, index - 1)));
    return each(
      blocks,
      ({ type, tool_use_id: id }, at) =>
        type === "tool_result" &&
        !open.delete(id) &&
        `messages.${index}.content.${at}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${id}. Each \`tool_result\` block must have a corresponding \`tool_use\` block in the previous message.`,
    );
  }),
  errorResult: eachBlock("tool_result", ({ is_error, content }, path) => {
    if (!is_error) return false;
    const blocks = blocksOf(content || []);
    if (blocks.length === 0) return `${path}.tool_result: content cannot be empty if \`is_error\` is true`;
    return (
      blocks.some(({ type }) => type !== "text") && `${path}: all content must be type \`text\` if \`is_error\` is true`
    );
  }),
  ...only(ANTHROPIC_HOSTS, {
    endsInThinking: eachMessage(
      ({ blocks }, index) =>
        isThinking(blocks.at(-1)) &&
        `messages.${index}: The final block in an assistant message cannot be \`thinking\`.`,
    ),
    prefill: ({ body, model }) =>
      objects(body.messages).at(-1)?.role === "assistant" &&
      !(claude(model).version < 4.6) &&
      "This model does not support assistant message prefill. The conversation must end with a user message.",
  }),
};
