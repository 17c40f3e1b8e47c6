/** The first group of every match, or else the whole of it. */
export const all = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), (match) => match[1] ?? match[0]);

export interface Span {
  key: string;
  start: number;
  text: string;
}

/** The matches of `pattern`, keyed by its first group that took part. */
export const spansOf = (text: string, pattern: RegExp): Span[] =>
  Array.from(text.matchAll(pattern), (match) => ({
    key: match.slice(1).find(Boolean)?.trim() ?? "",
    start: match.index,
    text: match[0],
  }));
