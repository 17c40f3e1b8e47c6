import { isImage } from "../images.ts";
import { isObject, type Json, object, objects, string } from "../json.ts";
import { messages } from "../messages/wire.ts";
import { each, firstBroken, type Rules, repeats, type Verdict } from "../rule.ts";
import { asMessages } from "./as-messages.ts";

const isClaude = (model: string) => model.includes("claude");
// An inference profile's ARN hides its model. Here, the one that is named "cached" is of this kind.
const isClaudeOrNova = (model: string) => /claude|nova|inference-profile\/cached$/.test(model);

const turnsOf = (body: Json) => objects(body.messages);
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

const eachHeld = (body: Json, kind: string, check: (value: Json) => Verdict) =>
  each(held(allBlocks(body), kind), check);

function eachTurn(body: Json, check: (turn: Json, path: string, before?: Json) => Verdict): Verdict {
  const turns = turnsOf(body);
  return each(turns, (turn, index) => check(turn, `messages.${index}`, turns[index - 1]));
}

function hasEmptyKey(value: unknown): boolean {
  return typeof value === "object" && value !== null && ("" in value || Object.values(value).some(hasEmptyKey));
}

export const CONVERSE_RULES: Rules = {
  firstRole: {
    check: ({ body }) => turnsOf(body)[0]?.role !== "user" && "A conversation must start with a user message.",
  },
  alternation: {
    check: ({ body }) =>
      eachTurn(
        body,
        ({ role }, _path, before) =>
          role === before?.role && "A conversation must alternate between user and assistant roles.",
      ),
  },
  emptyTurn: {
    check: ({ body }) =>
      eachTurn(
        body,
        ({ content }, path) =>
          objects(content).length === 0 && `The content field in the Message object at ${path} is empty.`,
      ),
  },
  union: {
    check: ({ body }) =>
      each(allBlocks(body), (block) => Object.keys(block).length !== 1 && "A block can only set one of its keys."),
  },
  blankText: {
    check: ({ body }) =>
      each(
        allBlocks(body),
        (block) =>
          "text" in block && !string(block.text).trim() && "The text field in the ContentBlock object is blank.",
      ),
  },
  image: {
    check: ({ body }) =>
      eachHeld(
        body,
        "image",
        ({ format, source }) => !isImage(`image/${format}`, string(object(source).bytes)) && "Could not process image",
      ),
  },
  toolSpec: {
    check: ({ body }) =>
      eachHeld(
        body,
        "toolSpec",
        ({ name, description, inputSchema }) =>
          (!/^[\w-]{1,64}$/.test(string(name)) && "toolSpec.name must satisfy the pattern [a-zA-Z0-9_-]+") ||
          (description === "" && "toolSpec.description must have length greater than or equal to 1") ||
          (object(object(inputSchema).json).type !== "object" && "toolSpec.inputSchema.json.type must be object"),
      ),
  },
  toolConfig: {
    check: ({ body }) =>
      toolsOf(body).length === 0 &&
      allBlocks(body).some((block) => block.toolUse || block.toolResult) &&
      "The toolConfig field must be defined when using toolUse and toolResult content blocks.",
  },
  call: {
    check: ({ body }) => {
      const seen = repeats();
      return eachHeld(
        body,
        "toolUse",
        ({ toolUseId, name, input }) =>
          (![toolUseId, name].every((word) => /^[\w-]{1,64}$/.test(string(word))) &&
            "toolUse.toolUseId and toolUse.name must satisfy the pattern [a-zA-Z0-9_-]+") ||
          (seen(toolUseId) && `The toolUse blocks contain duplicate Ids: ${toolUseId}`) ||
          ((!isObject(input) || hasEmptyKey(input)) && "The format of the value at toolUse.input is invalid."),
      );
    },
  },
  unansweredCall: {
    check: ({ body }) => {
      const turns = turnsOf(body);
      return each(turns, (turn, index) => {
        const open = idsIn(turn, "toolUse").filter((id) => !idsIn(turns[index + 1], "toolResult").includes(id));
        return (
          open.length > 0 &&
          `Expected toolResult blocks at messages.${index + 1}.content for the following Ids: ${open}`
        );
      });
    },
  },
  orphanResult: {
    check: ({ body }) =>
      eachTurn(
        body,
        (turn, path, before) =>
          idsIn(turn, "toolResult").length > idsIn(before, "toolUse").length &&
          `The number of toolResult blocks at ${path}.content exceeds the number of toolUse blocks of previous turn.`,
      ),
  },
  mixedTurn: {
    check: ({ body, model }) =>
      !isClaudeOrNova(model) &&
      eachTurn(
        body,
        ({ content }) =>
          ![0, objects(content).length].includes(held(content, "toolResult").length) &&
          "Conversation blocks and tool result blocks cannot be provided in the same turn.",
      ),
  },
  richResult: {
    check: ({ body, model }) =>
      !isClaudeOrNova(model) &&
      eachHeld(
        body,
        "toolResult",
        ({ status, content }) =>
          (status !== undefined || held(content, "image").length > 0) &&
          "This model doesn't support the status field or an image in a toolResult.",
      ),
  },
  cachePoint: {
    check: ({ body, model }) =>
      (!isClaudeOrNova(model) || /claude-3-(?!7)/.test(model)) &&
      allBlocks(body).some((block) => block.cachePoint) &&
      "You invoked an unsupported model or your request did not allow prompt caching.",
  },
  // As users of Nova report it.
  novaCachePoint: {
    check: ({ body, model }) =>
      model.includes("nova") &&
      eachTurn(
        body,
        (turn, path) =>
          held(turn.content, "cachePoint").length > 0 &&
          idsIn(turn, "toolResult").length > 0 &&
          `Malformed input request: #/${path.replace(".", "/")}/content: extraneous key [cachePoint] is not permitted, please reformat your input and try again.`,
      ),
  },
  reasoning: {
    check: ({ body, model }) =>
      model.includes("deepseek.r1") &&
      allBlocks(body).some((block) => block.reasoningContent) &&
      "User messages cannot contain reasoning content. Please remove the reasoning content and try again.",
  },
  claude: {
    check(exchange) {
      const broken = isClaude(exchange.model) && firstBroken(messages.rules, asMessages(exchange));
      return broken && `The model returned the following errors: ${broken.message}`;
    },
  },
};
