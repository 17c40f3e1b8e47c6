import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";

const MENTION = /(?<=^|\s)@(?:"([^"\n]+)"|(\S+))/g;

export const absolute = (cwd: string, path: string) => resolve(cwd, path.replace(/^~(?=\/|$)/, homedir()));

export const mentionOf = (path: string) => (/\s/.test(path) ? `@"${path}"` : `@${path}`);

/** The files that a draft names with `@`. A mention of no file, such as `@types/node` or the alias `@/`, is only text. */
export function mentioned(text: string, cwd: string): string[] {
  const paths = [...text.matchAll(MENTION)].map(([, quoted, bare = ""]) =>
    [quoted ?? bare, bare.replace(/[.,;:!?)]+$/, "")].find(
      (path) => /[^/]/.test(path) && existsSync(absolute(cwd, path)),
    ),
  );
  return [...new Set(paths.flatMap((path) => path ?? []))];
}

/** Completes a path from its folder, even one that git ignores or that lies outside the project. */
export function entriesLike(typed: string, cwd: string): string[] {
  const folder = typed.slice(0, typed.lastIndexOf("/") + 1);
  try {
    return readdirSync(absolute(cwd, folder), { withFileTypes: true })
      .map((entry) => `${folder}${entry.name}${entry.isDirectory() ? "/" : ""}`)
      .filter((path) => path.startsWith(typed) && (typed !== folder || !path.startsWith(`${folder}.`)));
  } catch {
    return [];
  }
}
