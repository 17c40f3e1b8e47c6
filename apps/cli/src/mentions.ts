import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const MENTION = /(?<=^|\s)@(?:"([^"\n]+)"|(\S+))/g;
/** As a terminal writes a dropped file: quoted, or with a backslash before each space. */
const WORD = /(?<=^|\s)(?:'([^'\n]+)'|"([^"\n]+)"|((?:\\.|[^\s\\])+))/g;
const IMAGE = /\.(png|jpe?g|gif|webp)$/i;
const LINE_RANGE = /:\d+(-\d+)?$/;
const PUNCTUATION = /[.,;:!?)]+$/;
/** Enough for the paths of as many files as a prompt can have. */
const MAX_PASTED_CHARS = 20_000;

export const absolute = (cwd: string, path: string) => resolve(cwd, path.replace(/^~(?=\/|$)/, homedir()));

export const mentionOf = (path: string) => (/\s/.test(path) ? `@"${path}"` : `@${path}`);

/**
 * The files that a draft names with `@`, and the images that it names by their full path. A mention of no file, such
 * as `@types/node` or the alias `@/`, is only text.
 */
export function mentioned(text: string, cwd: string): string[] {
  const exists = (path: string) => /[^/]/.test(path) && existsSync(absolute(cwd, path));
  const paths = [...text.matchAll(MENTION)].map(([, quoted, bare = ""]) =>
    [quoted ?? bare, bare.replace(PUNCTUATION, "")].find(
      (path) => exists(path) || exists(path.replace(LINE_RANGE, "")),
    ),
  );
  const images = wordsOf(text).map((word) => /^(~?\/|file:)/.test(word) && imageAt(word.replace(PUNCTUATION, ""), cwd));
  return [...new Set([...paths, ...images].flatMap((path) => path || []))];
}

/** The images that a paste names, if it holds nothing else. */
export function pastedImages(text: string, cwd: string): string[] {
  if (text.length > MAX_PASTED_CHARS) return [];
  const readings = [text.trim().split(/\s*\n\s*/), wordsOf(text)].map((words) =>
    words.map((word) => imageAt(word, cwd)),
  );
  return readings.find((paths) => paths.every((path) => path !== undefined)) ?? [];
}

const wordsOf = (text: string) =>
  Array.from(text.matchAll(WORD), ([, single, double, bare = ""]) => single ?? double ?? bare.replace(/\\(.)/g, "$1"));

/** The path of the image that a path or a file URL names. */
function imageAt(word: string, cwd: string): string | undefined {
  if (!IMAGE.test(word)) return undefined;
  try {
    const path = word.startsWith("file://") ? fileURLToPath(word) : word;
    return statSync(absolute(cwd, path)).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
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
