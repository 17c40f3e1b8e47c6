// The patterns of `files:`. They know `*`, `**`, `?` and `{a,b}`, and a folder stands for all that is in it.
// Brackets and parentheses are letters, as in app/[id]/(auth). Ownership and overlap must read a pattern alike, which
// is why no glob library does one of the two.

/** Patterns with their braces expanded, each as its path segments. */
export type FilePatterns = readonly (readonly string[])[];

const MOST_ALTERNATIVES = 256;
const WILDCARD = /[*?]/;

export function expandPatterns(patterns: readonly string[]): FilePatterns {
  return patterns.flatMap((pattern) => expand(pattern) ?? "**").map(segments);
}

export function patternProblem(pattern: string): string | undefined {
  const alternatives = expand(pattern);
  if (!alternatives) return `has more than ${MOST_ALTERNATIVES} alternatives; use * or name a folder`;
  const leaves = (one: string) => /^(\/|~\/|[a-z]:\/)/i.test(one) || segments(one).includes("..");
  if (alternatives.some(leaves)) return "must be a path below the folder of PLAN.md, relative to it";
  return pattern.startsWith("!") ? "excludes files, which a plan cannot; list those that the task writes" : undefined;
}

/** `path` is relative to the plan's folder. */
export function covers(claim: FilePatterns, path: string): boolean {
  const names = segments(path);
  if (names[0] === "..") return false;
  return claim.some((pattern) => matches([...pattern, "**"], names, "**", matchesName));
}

/** False only if no path is covered by both, even on a file system that ignores case. */
export function mayOverlap(a: FilePatterns, b: FilePatterns): boolean {
  return a.some((one) => b.some((other) => !diverge(one, other)));
}

function diverge(a: readonly string[], b: readonly string[]): boolean {
  for (const [at, one] of a.entries()) {
    const other = b[at];
    if (other === undefined || one === "**" || other === "**") return false;
    if (one !== other && !mayShareName(one.toLowerCase(), other.toLowerCase())) return true;
  }
  return false;
}

function mayShareName(a: string, b: string): boolean {
  if (!WILDCARD.test(a) && !WILDCARD.test(b)) return a === b;
  const [aHead = "", ...aRest] = a.split(WILDCARD);
  const [bHead = "", ...bRest] = b.split(WILDCARD);
  const [aTail, bTail] = [aRest.at(-1), bRest.at(-1)];
  if (aTail === undefined) return matchesName(b, a);
  if (bTail === undefined) return matchesName(a, b);
  return (aHead.startsWith(bHead) || bHead.startsWith(aHead)) && (aTail.endsWith(bTail) || bTail.endsWith(aTail));
}

function matchesName(pattern: string, name: string): boolean {
  return matches([...pattern], [...name], "*", (wanted, letter) => wanted === "?" || wanted === letter);
}

/** Only ever goes back to the last `star`, so no pattern takes exponential time. */
function matches(
  pattern: readonly string[],
  items: readonly string[],
  star: string,
  fits: (wanted: string, item: string) => boolean,
): boolean {
  let [at, next, lastStar, swallowed] = [0, 0, -1, 0];
  for (let item = items[next]; item !== undefined; item = items[next]) {
    const wanted = pattern[at];
    if (wanted === star) [lastStar, swallowed] = [at++, next];
    else if (wanted !== undefined && fits(wanted, item)) [at, next] = [at + 1, next + 1];
    else if (lastStar >= 0) [at, next] = [lastStar + 1, ++swallowed];
    else return false;
  }
  return pattern.slice(at).every((wanted) => wanted === star);
}

function segments(path: string): string[] {
  return path
    .normalize()
    .split("/")
    .filter((name) => name !== "" && name !== ".");
}

function expand(pattern: string): string[] | undefined {
  const all = [pattern];
  for (let at = 0; at < all.length; ) {
    const one = all[at] ?? "";
    const group = /\{([^{},]*,[^{}]*)\}/.exec(one);
    if (!group) at++;
    else {
      const [before, after] = [one.slice(0, group.index), one.slice(group.index + group[0].length)];
      const choices = group[1]?.split(",") ?? [];
      if (all.length + choices.length - 1 > MOST_ALTERNATIVES) return undefined;
      all.splice(at, 1, ...choices.map((choice) => before + choice.trim() + after));
    }
  }
  return all;
}
