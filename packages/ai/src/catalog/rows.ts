import type { Price } from "../pricing.ts";

/** What one service offers of one model. */
export interface Listing {
  contextWindow: number;
  maxOutput?: number;
  images: boolean;
  price?: Price;
}

/**
 * A row is: id, window, output limit, whether it takes images; then, if the price is known, the rates for input, output,
 * cache reads and cache writes; then, if it steps up, above how many tokens and by what factors for input and output.
 * An output limit or a cache rate of 0 is unknown.
 */
export function readRow(row: string): Listing {
  const [contextWindow = 0, maxOutput, images, input, output = 0, cacheRead, cacheWrite, above, ...factors] = row
    .split(" ")
    .slice(1)
    .map(Number);
  const listing = { contextWindow, maxOutput: maxOutput || undefined, images: images === 1 };
  if (input === undefined) return listing;
  const price: Price = { input, output };
  if (cacheRead) price.cacheRead = cacheRead;
  if (cacheWrite) price.cacheWrite = cacheWrite;
  if (above) price.longPrompt = { above, input: factors[0] ?? 1, output: factors[1] ?? 1 };
  return { ...listing, price };
}

export const rowsOf = (table = "") => table.split("\n").filter(Boolean);

export const idOf = (row: string) => row.slice(0, row.indexOf(" "));

/** The row for just this model, or else for the model of which it is a dated snapshot. Never for a mere prefix. */
export function findRow(rows: readonly string[], model: string): string | undefined {
  const plain = (id: string) => id.toLowerCase().replaceAll(".", "-");
  const wanted = plain(model);
  const undated = wanted.replace(/([-@]20\d\d-?\d\d-?\d\d)?(-v\d:\d)?$/, "");
  const named = (id: string) => rows.find((row) => row[id.length] === " " && plain(idOf(row)) === id);
  return named(wanted) ?? named(undated);
}
