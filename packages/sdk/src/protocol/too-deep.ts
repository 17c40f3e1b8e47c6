const MAX_DEPTH = 64;

export const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep`;

/** Asked of a request's text, since parsing megabytes of brackets would itself hold every session up for seconds. */
export function isTooDeep(json: string): boolean {
  let [depth, quoted] = [0, false];
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === "\\") at++;
    else if (char === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > MAX_DEPTH) return true;
  }
  return false;
}
