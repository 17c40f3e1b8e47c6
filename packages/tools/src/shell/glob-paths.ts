import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { literalStart, pathSource, unescaped, whole } from "../text/wildcards.ts";

const MAX_NAME = 255;

/** The words that bash would make of a pattern in `cwd`: its matches, or else itself. */
export function globPaths(pattern: string, cwd: string, afford: (lookUps: number) => boolean): string[] {
  if (literalStart(pattern) === pattern) return [unescaped(pattern)];
  let found = [""];
  for (const part of pattern.split("/")) {
    if (!afford(found.length)) return [unescaped(pattern)];
    const namesIn = namesFor(part);
    found = found.flatMap((folder) => namesIn(resolve(cwd, folder)).map((name) => `${folder}${name}/`));
  }
  return found.length > 0 ? found.map((path) => path.slice(0, -1)) : [unescaped(pattern)];
}

function namesFor(part: string): (folder: string) => string[] {
  if (literalStart(part) === part) return () => [unescaped(part)];
  // A huge pattern might not compile, and `*` finds all that it would.
  const matcher = whole(pathSource(part.length > MAX_NAME ? "*" : part));
  return (folder) => {
    const names = orNothing(() => readdirSync(folder)) ?? [];
    return names.filter((name) => matcher.test(name) && (part.startsWith(".") || !name.startsWith(".")));
  };
}
