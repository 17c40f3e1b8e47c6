/** The share of the input that the service read from its cache, such as `94%`. */
export function cachedShare({
  input,
  cache_read,
  cache_write,
}: Record<"input" | "cache_read" | "cache_write", number>): string {
  return `${Math.floor((100 * cache_read) / (input + cache_read + cache_write || 1))}%`;
}

/** Such as `in 8 s`, or `at 14:05, in 3 h 20 min`, in local time. */
export function afterWait(ms: number, now = Date.now()): string {
  if (ms < 120_000) return `in ${Math.ceil(ms / 1000)} s`;
  const minutes = Math.ceil(ms / 60_000);
  const then = new Date(now + ms);
  const day = minutes < 24 * 60 ? "" : ` on ${then.toDateString().slice(0, 10)}`;
  const length = minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `at ${then.toTimeString().slice(0, 5)}${day}, in ${length}`;
}

export function tokens(count: number): string {
  if (count < 100) return String(count);
  return count < 999_950 ? `${(count / 1e3).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

export function dollars(cost: number | null): string {
  if (cost === null) return "n/a";
  if (cost === 0) return "$0";
  return cost < 0.0001 ? "<$0.0001" : `~$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

export function oneLine(text: string, width = 120): string {
  const characters = [
    ...text
      .slice(0, width * 8)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > width ? `${characters.slice(0, width - 1).join("")}…` : characters.join("");
}

/** Columns, two spaces apart. A cell over `widest` does not widen its column any further. */
export function table(rows: string[][], widest = Number.POSITIVE_INFINITY): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(Math.min(widths[column] ?? 0, widest)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** Line breaks and controls as escapes, so that a rule cannot pass for two, or hide a part of itself. */
export const shownRule = (rule: string) =>
  rule.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === "\n" ? "␊" : `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );

/** The first names, and how many more there are. */
export function listed(names: readonly string[], most = 12): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

export const shortList = (names: readonly string[]) => listed(names, 5);
