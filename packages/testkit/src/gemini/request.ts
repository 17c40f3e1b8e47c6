import { type Json, object, objects } from "../json.ts";
import { eachOf, type Verdict } from "../rule.ts";

/** NaN for a model that has no number, or is not Gemini, so that no comparison holds. */
export const geminiVersion = (model: string): number => Number(/^gemini-(\d+(\.\d+)?)/.exec(model)?.[1]);

export const thinkingConfig = (body: Json): Json => object(object(body.generationConfig).thinkingConfig);

export const declarations = (body: Json): Json[] =>
  objects(body.tools).flatMap((tool) => objects(tool.functionDeclarations));

export const partsWith = (turn: Json | undefined, field: string): Json[] =>
  objects(turn?.parts).filter((part) => part[field] !== undefined);

export const turnAt = (body: Json, index: number): Json | undefined => Object(body.contents)[index];

export const eachTurn = eachOf((body) => objects(body.contents).entries());

export const eachPart = eachOf((body) =>
  objects(body.contents).flatMap(({ parts }, index) =>
    objects(parts).map((part, at) => [`contents[${index}].parts[${at}]`, part] as const),
  ),
);

export const unknownName = (name: string | undefined, path: string): Verdict =>
  name !== undefined && `Invalid JSON payload received. Unknown name "${name}" at '${path}': Cannot find field.`;
