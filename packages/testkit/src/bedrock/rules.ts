import { isImage } from "../images.ts";
import { isObject, type Json, object, objects, string } from "../json.ts";
import { messages } from "../messages/wire.ts";
import { each, eachOf, firstBroken, type Rules, repeated, type Verdict } from "../rule.ts";
import type { Exchange } from "../wire.ts";
import { asMessages } from "./as-messages.ts";

const isClaude = (model: string) => model.includes("claude");
// An inference profile's ARN hides its model. Here, the one that is named "cached" is of this kind.
const isClaudeOrNova = (model: string) => /claude|nova|inference-profile\/cached$/.test(model);

const turnsOf = (body: Json) => objects(body.messages);
const turnAt = (body: Json, at: number) => object(Object(body.messages)[at]);
const toolsOf = (body: Json) => objects(object(body.toolConfig).tools);
const held = (blocks: unknown, kind: string): Json[] =>
  objects(blocks).flatMap((block) => (kind in block ? [object(block[kind])] : []));
const idsIn = (turn: Json | undefined, kind: string) => held(turn?.content, kind).map(({ toolUseId }) => toolUseId);

/** Every block of the system prompt, the tools and the messages, also those inside results. */
function allBlocks(body: Json): Json[] {
  const blocks = turnsOf(body).flatMap(({ content }) => objects(content));
  const inResults = held(blocks, "toolResult").flatMap(({ content }) => objects(content));
  return [...objects(body.system), ...toolsOf(body), ...blocks, ...inResults];
}

const eachBlock = eachOf((body) => allBlocks(body).entries());
const eachTurn = eachOf((body) => turnsOf(body).entries());
const eachHeld = (kind: string, check: (value: Json, index: number, exchange: Exchange) => Verdict) =>
  eachOf((body) => held(allBlocks(body), kind).entries())(check);

function hasEmptyKey(value: unknown): boolean {
  return typeof value === "object" && value !== null && ("" in value || Object.values(value).some(hasEmptyKey));
}

export const CONVERSE_RULES: Rules = {
  firstRole: ({ body }) => turnsOf(body)[0]?.role !== "user" && "A conversation must start with a user message.",
  alternation: eachTurn(
    ({ role }, at, { body }) =>
      role === turnAt(body, at - 1).role && "A conversation must alternate between user and assistant roles.",
  ),
  emptyTurn: eachTurn(
    ({ content }, at) =>
      objects(content).length === 0 && `The content field in the Message object at messages.${at} is empty.`,
  ),
  union: eachBlock((block) => Object.keys(block).length !== 1 && "A block can only set one of its keys."),
  blankText: eachBlock(
    (block) => "text" in block && !string(block.text).trim() && "The text field in the ContentBlock object is blank.",
  ),
  image: eachHeld(
    "image",
    ({ format, source }) => !isImage(`image/${format}`, string(object(source).bytes)) && "Could not process image",
  ),
  toolSpec: eachHeld(
    "toolSpec",
    ({ name, description, inputSchema }) =>
      (!/^[\w-]{1,64}$/.test(string(name)) && "toolSpec.name must satisfy the pattern [a-zA-Z0-9_-]+") ||
      (description === "" && "toolSpec.description must have length greater than or equal to 1") ||
      (object(object(inputSchema).json).type !== "object" && "toolSpec.inputSchema.json.type must be object"),
  ),
  toolConfig: ({ body }) =>
    toolsOf(body).length === 0 &&
    allBlocks(body).some((block) => block.toolUse || block.toolResult) &&
    "The toolConfig field must be defined when using toolUse and toolResult content blocks.",
  call: ({ body }) => {
    const calls = held(allBlocks(body), "toolUse");
    const twice = repeated(calls, ({ toolUseId }) => toolUseId);
    return each(
      calls,
      (call) =>
        (![call.toolUseId, call.name].every((word) => /^[\w-]{1,64}$/.test(string(word))) &&
          "toolUse.toolUseId and toolUse.name must satisfy the pattern [a-zA-Z0-9_-]+") ||
        (call === twice && `The toolUse blocks contain duplicate Ids: ${call.toolUseId}`) ||
        ((!isObject(call.input) || hasEmptyKey(call.input)) && "The format of the value at toolUse.input is invalid."),
    );
  },
  unansweredCall: eachTurn((turn, at, { body }) => {
    const open = idsIn(turn, "toolUse").filter((id) => !idsIn(turnAt(body, at + 1), "toolResult").includes(id));
    return open.length > 0 && `Expected toolResult blocks at messages.${at + 1}.content for the following Ids: ${open}`;
  }),
  orphanResult: eachTurn(
    (turn, at, { body }) =>
      idsIn(turn, "toolResult").length > idsIn(turnAt(body, at - 1), "toolUse").length &&
      `The number of toolResult blocks at messages.${at}.content exceeds the number of toolUse blocks of previous turn.`,
  ),
  mixedTurn: eachTurn(
    ({ content }, _, { model }) =>
      !isClaudeOrNova(model) &&
      ![0, objects(content).length].includes(held(content, "toolResult").length) &&
      "Conversation blocks and tool result blocks cannot be provided in the same turn.",
  ),
  richResult: eachHeld(
    "toolResult",
    ({ status, content }, _, { model }) =>
      !isClaudeOrNova(model) &&
      (status !== undefined || held(content, "image").length > 0) &&
      "This model doesn't support the status field or an image in a toolResult.",
  ),
  cachePoint: ({ body, model }) =>
    (!isClaudeOrNova(model) || /claude-3-(?!7)/.test(model)) &&
    allBlocks(body).some((block) => block.cachePoint) &&
    "You invoked an unsupported model or your request did not allow prompt caching.",
  // As users of Nova report it.
  novaCachePoint: eachTurn(
    (turn, at, { model }) =>
      model.includes("nova") &&
      held(turn.content, "cachePoint").length > 0 &&
      idsIn(turn, "toolResult").length > 0 &&
      `Malformed input request: #/messages/${at}/content: extraneous key [cachePoint] is not permitted, please reformat your input and try again.`,
  ),
  reasoning: ({ body, model }) =>
    model.includes("deepseek.r1") &&
    allBlocks(body).some((block) => block.reasoningContent) &&
    "User messages cannot contain reasoning content. Please remove the reasoning content and try again.",
  claude: (exchange) => {
    const broken = isClaude(exchange.model) && firstBroken(messages.rules, asMessages(exchange));
    return broken && `The model returned the following errors: ${broken.message}`;
  },
};
