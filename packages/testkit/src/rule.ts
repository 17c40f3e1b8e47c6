import type { Service } from "./services.ts";
import type { Exchange } from "./wire.ts";

/** The service's error text, or something falsy when all is well. */
export type Verdict = string | false | undefined;

export interface Rule {
  only?: readonly Service[];
  except?: readonly Service[];
  /** 400 by default. */
  status?: number;
  code?: string;
  check(exchange: Exchange): Verdict;
}

/** Checked in order, so a rule may rely on those above it. */
export type Rules = Record<string, Rule>;

export function firstBroken(rules: Rules, exchange: Exchange) {
  for (const [name, { only, except, status = 400, code, check }] of Object.entries(rules)) {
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

/** A predicate that is true for a value that it has been given before. */
export function repeats(): (value: unknown) => boolean {
  const seen = new Set<unknown>();
  return (value) => seen.size === seen.add(value).size;
}
