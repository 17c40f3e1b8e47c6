/** Far above what a tool needs, and far below what would overflow a stack here or at the service. */
export const MAX_DEPTH = 64;

/** Whether lists and objects nest in `value` more than `levels` deep. It looks no further, so any value is safe. */
export function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeperThan(levels - 1, item));
}

/** The same for JSON that is not parsed yet, since parsing megabytes of brackets takes seconds. */
export function jsonNestsDeeperThan(levels: number, json: string): boolean {
  // Each level takes two characters, which spares most texts the scan.
  if (json.length <= 2 * levels) return false;
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === "\\") at++;
    else if (char === '"') at = closingQuote(json, at);
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > levels) return true;
  }
  return false;
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}
