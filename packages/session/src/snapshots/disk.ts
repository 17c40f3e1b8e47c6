import { isUtf8 } from "node:buffer";
import { accessSync, constants, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";

const MAX_LINKS = 40;

export function statOf(path: string): Stats | undefined {
  return orNothing(() => lstatSync(raw(path), { throwIfNoEntry: false }));
}

export function canRead(path: string): boolean {
  return orNothing(() => accessSync(raw(path), constants.R_OK) ?? true) === true;
}

/** Undefined if the folder cannot be read. */
export function entriesOf(folder: string): { name: string; isFolder: boolean }[] | undefined {
  const entries = orNothing(() => readdirSync(raw(folder), { withFileTypes: true, encoding: "latin1" }));
  return entries?.map((entry) => ({ name: nameOf(entry.name), isFolder: entry.isDirectory() }));
}

/** File times come from a clock that lags a little. */
export const CLOCK_SLACK_MS = 15;
/** How much later than its file's time a change can have been. Some file systems keep only seconds, or every second one. */
export const slackOf = (time: number) => (time % 1000 === 0 ? 2000 : CLOCK_SLACK_MS);

/**
 * Changes whenever the file does. It is empty for a file that changed so shortly before `readAt` that a further change
 * might get the same times.
 */
export function identityOf(stats: Stats | undefined, readAt = Number.POSITIVE_INFINITY): string {
  if (!stats || stats.ctimeMs > readAt - CLOCK_SLACK_MS) return "";
  return `${stats.ino}/${stats.size}/${stats.mtimeMs}/${stats.ctimeMs}`;
}

/** Stays the same when a file or folder is moved, or what it holds changes. */
export const inodeOf = (stats: Stats | undefined) => (stats ? `${stats.ino}/${stats.birthtimeMs}` : "");

/** Changes when a file does, or when something directly in a folder comes or goes. */
export function stampOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.mtimeMs}/${stats?.size}`;
}

/** Where a write to `path` lands. It need not exist, and may be a link to something that does not. */
export function writeTarget(path: string, links = 0): string {
  const real = orNothing(() => realpathSync.native(path));
  if (real || path === dirname(path)) return real ?? path;
  const folder = writeTarget(dirname(path), links);
  const target = links < MAX_LINKS && orNothing(() => readlinkSync(path));
  return target ? writeTarget(resolve(folder, target), links + 1) : join(folder, basename(path));
}

/** The folders that lead to a relative path, innermost first. */
export function* foldersAbove(path: string): Generator<string> {
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) yield path.slice(0, end);
}

/** Tells whether a relative path is one of `places`, or in one. The empty place holds all. */
export function placesTest(places: readonly string[]): (path: string) => boolean {
  const set = new Set(places);
  if (set.size === 0 || set.has("")) return () => set.size > 0;
  return (path) => set.has(path) || [...foldersAbove(path)].some((folder) => set.has(folder));
}

/** A cached `lstat` of a path under some folder. */
export type CachedStat = (path: string) => Stats | undefined;

export function cachedStatUnder(folder: string): CachedStat {
  const seen = new Map<string, Stats | undefined>();
  return (path) => {
    if (!seen.has(path)) seen.set(path, statOf(`${folder}/${path}`));
    return seen.get(path);
  };
}

/** A folder's permissions: false for what is no folder, and nothing for what is not there. */
export type FolderMode = (path: string) => number | false | undefined;

/** Caches only the numbers, since whole `Stats` for every folder keep the garbage collector busy. */
export function folderModesUnder(folder: string): FolderMode {
  const seen = new Map<string, ReturnType<FolderMode>>();
  return (path) => {
    if (seen.has(path)) return seen.get(path);
    const stats = statOf(`${folder}/${path}`);
    const mode = stats?.isDirectory() && stats.mode & 0o7777;
    seen.set(path, mode);
    return mode;
  };
}

// A file name need not be UTF-8. The high bytes of one that is not are held as lone surrogates, which survive JSON.

const SHIFT = 0xdc00;

/** Splits git's `-z` output. */
export function namesIn(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split("\0").slice(0, -1);
  const names = output.toString("latin1").split("\0").slice(0, -1);
  return names.map((name) => {
    const bytes = Buffer.from(name, "latin1");
    if (isUtf8(bytes)) return bytes.toString();
    // Part by part, so that a folder has the same name whichever file it leads to.
    return name.split("/").map(nameOf).join("/");
  });
}

/** One name, given with a character for each byte. */
export function nameOf(latin1: string): string {
  if (!/[\x80-\xff]/.test(latin1)) return latin1;
  const bytes = Buffer.from(latin1, "latin1");
  if (isUtf8(bytes)) return bytes.toString();
  return latin1.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(SHIFT + byte.charCodeAt(0)));
}

/** What the file system and git know `name` by. */
export function raw(name: string): string | Buffer {
  if (name.isWellFormed()) return name;
  const pieces = name.split(/(\p{Surrogate})/u);
  return Buffer.concat(
    pieces.map((piece, at) => (at % 2 ? Buffer.of(piece.charCodeAt(0) - SHIFT) : Buffer.from(piece))),
  );
}
