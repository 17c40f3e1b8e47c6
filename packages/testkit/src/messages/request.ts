import { canonical, type Json, objects, oneOf } from "../json.ts";
import { eachOf, type Verdict } from "../rule.ts";

export const blocksOf = (content: unknown): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : objects(content);

export const isThinking = (block?: Json): boolean => oneOf(block?.type, ["thinking", "redacted_thinking"]);

export const eachMessage = eachOf((body) =>
  objects(body.messages).map(({ content, role }, index) => [index, { blocks: blocksOf(content), role }] as const),
);

/** Every block of the system prompt and the messages, also those inside tool results, each with its path. */
export function allBlocks(body: Json): [string, Json][] {
  const within = (blocks: Json[], parent: string): [string, Json][] =>
    blocks.flatMap((block, index) => [
      [`${parent}.${index}`, block],
      ...within(objects(block.content), `${parent}.${index}.content`),
    ]);
  return [
    ...within(objects(body.system), "system"),
    ...objects(body.messages).flatMap(({ content }, index) => within(blocksOf(content), `messages.${index}.content`)),
  ];
}

export const blocksOfType = (body: Json, type: string) => allBlocks(body).filter(([, block]) => block.type === type);

export const eachBlock = (type: string, check: (block: Json, path: string) => Verdict) =>
  eachOf((body) => blocksOfType(body, type))(check);

// A string and one text block are the same prompt; a client swaps them to place a cache mark.
const unmarked = (block: Json): string =>
  canonical({ ...block, cache_control: undefined, content: blocksOf(block.content).map(unmarked) });

export const preamble = (body: Json): string =>
  JSON.stringify([objects(body.tools).map(unmarked), blocksOf(body.system).map(unmarked)]);

export const promptPart = (role: unknown, block: Json): string => `${role} ${unmarked(block)}`;

/** The services that apply Anthropic's own checks. Other hosts of the wire only borrow its shape. */
export const ANTHROPIC_HOSTS = ["generic", "anthropic", "anthropic-aws"] as const;

export interface Claude {
  /** NaN for any other model, so that no comparison holds. */
  version: number;
  /** Thinking cannot be switched off, nor a tool forced. */
  alwaysThinks: boolean;
  /** Signatures are bound to all that came before them. */
  bindsThinking: boolean;
}

export function claude(model: string): Claude {
  // Both `claude-opus-4-5-20251101` and the older `claude-3-7-sonnet`.
  const [, family = "", major, minor = 0] = /claude-(?:([a-z]+)-)?(\d+)(?:[-.](\d)(?!\d))?/.exec(model) ?? [];
  const version = Number(`${major}.${minor}`);
  const fable = family === "fable" || family === "mythos";
  return {
    version,
    alwaysThinks: fable || (version >= 5.5 && family !== "haiku"),
    bindsThinking: fable || version >= 5.5,
  };
}
