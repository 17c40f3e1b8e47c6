import { diffArrays } from "diff";
import type { Range } from "../text/rows.ts";

const WORDS = /[\p{L}\p{N}\p{M}_]+|\s+|[^\p{L}\p{N}\p{M}_\s]\p{M}*/gu;
/** These bound the time that a comparison takes. */
const [MAX_CHARS, MAX_EDITS, LOOK_AHEAD] = [1000, 40, 4];
/** Two lines that have less in common are a rewrite, in which marks would only distract. */
const MIN_SHARED = 0.45;

/** For each line that was removed or added, the words that its counterpart lacks. A line with no counterpart has none. */
export function changedWords(removed: readonly string[], added: readonly string[]): [Range[][], Range[][]] {
  const [before, after] = [removed.map((): Range[] => []), added.map((): Range[] => [])];
  let next = 0;
  for (const [index, line] of removed.entries()) {
    const candidates = added.slice(next, next + LOOK_AHEAD).map((other) => compare(line, other));
    const best = candidates.reduce((best, each) => (each.shared > best.shared ? each : best), UNLIKE);
    if (best.shared < MIN_SHARED) continue;
    next += candidates.indexOf(best);
    before[index] = best.before;
    after[next++] = best.after;
  }
  return [before, after];
}

const UNLIKE = { shared: 0, before: [] as Range[], after: [] as Range[] };

function compare(old: string, now: string): typeof UNLIKE {
  if (Math.max(old.length, now.length) > MAX_CHARS) return UNLIKE;
  const parts = diffArrays(old.match(WORDS) ?? [], now.match(WORDS) ?? [], { maxEditLength: MAX_EDITS });
  const sides = [old, now].map((text) => ({ text, at: 0, ranges: [] as Range[] }));
  let shared = 0;
  for (const { value, added, removed } of parts ?? []) {
    const text = value.join("");
    if (!added && !removed) shared += text.trim().length;
    for (const side of sides.slice(added ? 1 : 0, removed ? 1 : 2)) {
      const last = side.ranges.at(-1);
      const start = side.at;
      side.at += text.length;
      if (!added && !removed) continue;
      // Changes with only a space or a bracket between them read better as one.
      if (last && /^\W?\s*$/.test(side.text.slice(last[1], start))) last[1] = side.at;
      else side.ranges.push([start, side.at]);
    }
  }
  const [before = [], after = []] = sides.map(({ ranges }) => ranges);
  return { shared: (2 * shared) / (old.trim().length + now.trim().length || 1), before, after };
}
