import { type Json, object, objects } from "../json.ts";
import { each, type Verdict } from "../rule.ts";

/** NaN for a model that has no number, or is not Gemini, so that no comparison holds. */
export const geminiVersion = (model: string): number => Number(/^gemini-(\d+(\.\d+)?)/.exec(model)?.[1]);

export const thinkingConfig = (body: Json): Json => object(object(body.generationConfig).thinkingConfig);

export const declarations = (body: Json): Json[] =>
  objects(body.tools).flatMap((tool) => objects(tool.functionDeclarations));

export const partsWith = (turn: Json | undefined, field: string): Json[] =>
  objects(turn?.parts).filter((part) => part[field] !== undefined);

export const eachTurn = (body: Json, check: (turn: Json, index: number, all: Json[]) => Verdict): Verdict => {
  const all = objects(body.contents);
  return each(all, (turn, index) => check(turn, index, all));
};

export const eachPart = (body: Json, check: (part: Json, path: string) => Verdict): Verdict =>
  eachTurn(body, (turn, index) =>
    each(objects(turn.parts), (part, at) => check(part, `contents[${index}].parts[${at}]`)),
  );

export const unknownName = (name: string | undefined, path: string): Verdict =>
  name !== undefined && `Invalid JSON payload received. Unknown name "${name}" at '${path}': Cannot find field.`;
