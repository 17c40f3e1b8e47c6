import { canonical, type Json, objects, oneOf } from "../json.ts";
import { each, type Verdict } from "../rule.ts";

export const blocksOf = (content: unknown): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : objects(content);

export const isThinking = (block?: Json): boolean => oneOf(block?.type, ["thinking", "redacted_thinking"]);

export const eachMessage = (body: Json, check: (blocks: Json[], role: unknown, index: number) => Verdict): Verdict =>
  each(objects(body.messages), ({ content, role }, index) => check(blocksOf(content), role, index));

/** Every block of the system prompt and the messages, also those inside tool results, each with its path. */
export function allBlocks(body: Json): [Json, string][] {
  const within = (blocks: Json[], parent: string): [Json, string][] =>
    blocks.flatMap((block, index) => [
      [block, `${parent}.${index}`],
      ...within(objects(block.content), `${parent}.${index}.content`),
    ]);
  return [
    ...within(objects(body.system), "system"),
    ...objects(body.messages).flatMap(({ content }, index) => within(blocksOf(content), `messages.${index}.content`)),
  ];
}

export const eachBlock = (body: Json, type: string, check: (block: Json, path: string) => Verdict): Verdict =>
  each(allBlocks(body), ([block, path]) => block.type === type && check(block, path));

// A string and one text block are the same prompt; a client swaps them to place a cache mark.
const unmarked = (block: Json): string =>
  canonical({ ...block, cache_control: undefined, content: blocksOf(block.content).map(unmarked) });

export const preamble = (body: Json): string =>
  JSON.stringify([objects(body.tools).map(unmarked), blocksOf(body.system).map(unmarked)]);

export const promptPart = (role: unknown, block: Json): string => `${role} ${unmarked(block)}`;
