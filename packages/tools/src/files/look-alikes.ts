import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";

/** Evens out what a model cannot tell apart or type, such as the narrow space in the name of a macOS screenshot. */
function plain(name: string): string {
  return name
    .normalize("NFC")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"');
}

/** `path` if it exists, else the existing paths that look the same. */
export function lookAlikes(path: string): string[] {
  if (existsSync(path) || dirname(path) === path) return [path];
  const name = basename(path);
  const wanted = plain(name);
  return lookAlikes(dirname(path)).flatMap((folder) => {
    const names = orNothing(() => readdirSync(folder)) ?? [];
    const found = names.includes(name) ? [name] : names.filter((other) => plain(other) === wanted).sort();
    return found.map((other) => join(folder, other));
  });
}
