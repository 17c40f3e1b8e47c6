import type { Json } from "./json.ts";
import type { Service } from "./services.ts";
import type { Exchange } from "./wire.ts";

/** The service's error text, or something falsy when all is well. */
export type Verdict = string | false | undefined;

export type Check = (exchange: Exchange) => Verdict;

interface Rule {
  only?: readonly Service[];
  except?: readonly Service[];
  /** 400 by default. */
  status?: number;
  code?: string;
  check: Check;
}

/** Checked in order, so a rule may rely on those above it. */
export type Rules = Record<string, Check | Rule>;

const asRule = (rule: Check | Rule): Rule => (typeof rule === "function" ? { check: rule } : rule);

/** Rules that hold only at these services. */
export const only = (services: readonly Service[], rules: Rules): Rules =>
  Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, { ...asRule(rule), only: services }]));

export function firstBroken(rules: Rules, exchange: Exchange) {
  for (const [name, rule] of Object.entries(rules)) {
    const { only, except, status = 400, code, check } = asRule(rule);
    if (only?.includes(exchange.service) === false || except?.includes(exchange.service)) continue;
    const message = check(exchange);
    if (message) return { name, message, status, code };
  }
  return undefined;
}

/** The first fault among `items`. */
export function each<T>(items: readonly T[], check: (item: T, index: number) => Verdict): Verdict {
  for (const [index, item] of items.entries()) {
    const verdict = check(item, index);
    if (verdict) return verdict;
  }
  return undefined;
}

/** Makes checks of each item that `itemsOf` finds in a request. The item comes with its path or its index. */
export function eachOf<Item, Place>(itemsOf: (body: Json) => Iterable<readonly [Place, Item]>) {
  return (check: (item: Item, place: Place, exchange: Exchange) => Verdict): Check =>
    (exchange) =>
      each([...itemsOf(exchange.body)], ([place, item]) => check(item, place, exchange));
}

/** The first item whose key an earlier one has too. */
export function repeated<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item | undefined {
  const seen = new Set<unknown>();
  return items.find((item) => seen.size === seen.add(keyOf(item)).size);
}

/** Refuses a request in which two tools have one name. */
export const uniqueNames =
  (toolsOf: (body: Json) => Json[], refusal: (name: unknown) => string): Check =>
  ({ body }) => {
    const tool = repeated(toolsOf(body), ({ namespace, name }) => `${namespace}.${name}`);
    return tool && refusal(tool.name);
  };

function wellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  if (typeof value !== "object" || value === null) return true;
  return Object.entries(value).every(([key, child]) => key.isWellFormed() && wellFormed(child));
}

/** What holds on every wire. */
export const JSON_RULES: Rules = {
  json: ({ body }) => Object.keys(body).length === 0 && "The request body is not valid JSON.",
  surrogates: ({ body }) => !wellFormed(body) && "The request body is not valid JSON: no low surrogate in string",
};

/** For the wires whose path says neither which model is wanted nor that it should stream. */
export const BODY_RULES: Rules = {
  ...JSON_RULES,
  model: ({ model }) => !model && "model: Field required",
  stream: ({ body }) => body.stream !== true && "Stream must be set to true",
};
