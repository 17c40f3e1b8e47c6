import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { orNothing } from "../paths.ts";
import { literalStart, pathSource, unescaped, whole } from "../text/wildcards.ts";

/** Bounds the time that judging one word takes. */
const MAX_MATCHES = 1000;
/** Matching backtracks, so each `*` in one name multiplies its cost. */
const MAX_STARS = 5;

/** The words that bash would make of a pattern in `cwd`: its matches, or else itself. */
export function globPaths(pattern: string, cwd: string): string[] {
  let found = [""];
  for (const part of pattern.split("/")) {
    found = found.flatMap((folder) => namesFor(part, resolve(cwd, folder)).map((name) => `${folder}${name}/`));
    found.length = Math.min(found.length, MAX_MATCHES);
  }
  return found.length > 0 ? found.map((path) => path.slice(0, -1)) : [unescaped(pattern)];
}

function namesFor(part: string, folder: string): string[] {
  if (literalStart(part) === part) return [unescaped(part)];
  const matcher = whole(pathSource(part.split("*").length > MAX_STARS + 1 ? "*" : part));
  const names = orNothing(() => readdirSync(folder)) ?? [];
  return names.filter((name) => matcher.test(name) && (part.startsWith(".") || !name.startsWith(".")));
}
