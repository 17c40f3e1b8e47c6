import fuzzysort from "fuzzysort";

/** The candidates that hold the letters of `query` in order, best first. */
export function bestMatches(query: string, candidates: readonly string[], limit: number): string[] {
  return query
    ? fuzzysort.go(query, candidates, { limit, threshold: 0 }).map(({ target }) => target)
    : candidates.slice(0, limit);
}

export function commonPrefix([first = "", ...others]: readonly string[]): string {
  const characters = [...first];
  while (!others.every((other) => other.startsWith(characters.join("")))) characters.pop();
  return characters.join("");
}
