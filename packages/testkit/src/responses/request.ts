import { type Json, objects } from "../json.ts";
import { eachOf, type Verdict } from "../rule.ts";
import type { Exchange } from "../wire.ts";

/** The input items, each with its `type`, which a message may leave out. */
export const itemsOf = ({ input }: Json): Json[] =>
  (typeof input === "string" ? [{ role: "user", content: input }] : objects(input)).map((item) => ({
    type: "message",
    ...item,
  }));

export const eachItem = eachOf((body) => itemsOf(body).entries());

export const eachOfType = (type: string, check: (item: Json, path: string, exchange: Exchange) => Verdict) =>
  eachItem((item, index, exchange) => item.type === type && check(item, `input[${index}]`, exchange));

/** Every function tool, wherever it is declared, with the name of its namespace if it has one. */
export function functionsOf(body: Json): Json[] {
  const added = itemsOf(body).flatMap((item) => (item.type === "additional_tools" ? objects(item.tools) : []));
  return [...objects(body.tools), ...added]
    .flatMap((tool): Json[] =>
      tool.type === "namespace" ? objects(tool.tools).map((inner) => ({ ...inner, namespace: tool.name })) : [tool],
    )
    .filter(({ type }) => type === "function");
}
