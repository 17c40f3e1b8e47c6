import type { ModelInfo } from "@pi2/ai";

/** How much one result may hold. */
const FULL = {
  pageBytes: 50 * 1024,
  pageLines: 2000,
  lineChars: 2000,
  commandBytes: 30 * 1024,
  searchBytes: 30 * 1024,
  matches: 200,
  paths: 500,
};

export type Limits = typeof FULL;

/** On the low side, since code with line numbers makes more tokens than prose. */
const BYTES_PER_TOKEN = 3;
/** Below this, a result would have no room beside its notes. */
const MIN_SCALE = 0.02;

/** Shrinks every limit in proportion, so that the largest result takes a quarter of a small window. */
export function limitsFor({ contextWindow }: ModelInfo): Limits {
  const scale = contextWindow ? ((contextWindow / 4) * BYTES_PER_TOKEN) / FULL.pageBytes : 1;
  if (scale >= 1) return FULL;
  const shrunk = Object.entries(FULL).map(([name, full]) => [name, Math.ceil(full * Math.max(scale, MIN_SCALE))]);
  return Object.fromEntries(shrunk) as Limits;
}
