const SHOWN = 5;

/** A list that fits in a notice, however long it is. */
export function shortList(names: string[]): string {
  const rest = names.length - SHOWN;
  return names.slice(0, SHOWN).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
