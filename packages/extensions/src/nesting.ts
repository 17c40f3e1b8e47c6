/** Whether `value` has more than `levels` of lists and objects inside one another. It looks no deeper than that. */
export function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1));
}

/** For a file that a user writes. */
export const MAX_FILE_DEPTH = 32;
export const FILE_TOO_DEEP = `is nested more than ${MAX_FILE_DEPTH} levels deep`;
