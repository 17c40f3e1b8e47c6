import { accessSync, constants, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { nameOf, raw } from "./raw-names.ts";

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
