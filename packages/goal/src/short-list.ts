/** The first names, and how many more there are. */
export function listed(names: readonly string[], most = 12): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

export const shortList = (names: readonly string[]) => listed(names, 5);
