import { accessSync, constants, lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../attempt.ts";
import { raw } from "./raw-names.ts";

const MAX_LINKS = 40;

export function statOf(path: string): Stats | undefined {
  return attempt(() => lstatSync(raw(path), { throwIfNoEntry: false }));
}

export function canSave(path: string, stats: Stats, maxBytes: number): boolean {
  if (stats.isSymbolicLink()) return true;
  return (
    stats.isFile() && stats.size <= maxBytes && attempt(() => accessSync(raw(path), constants.R_OK) ?? true) === true
  );
}

/** Changes when a file does, or when something directly in a folder comes or goes. */
export function stampOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.mtimeMs}/${stats?.size}`;
}

/** Where a write to `path` lands. It need not exist, and may be a link to something that does not. */
export function landing(path: string, links = 0): string {
  const real = attempt(() => realpathSync.native(path));
  if (real || path === dirname(path)) return real ?? path;
  const folder = landing(dirname(path), links);
  const target = links < MAX_LINKS && attempt(() => readlinkSync(path));
  return target ? landing(resolve(folder, target), links + 1) : join(folder, basename(path));
}

/** The folders that lead to a relative path, innermost first. */
export function* foldersAbove(path: string): Generator<string> {
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) yield path.slice(0, end);
}

/** The state of a path under some folder, as it was when first asked for. */
export type Look = (path: string) => Stats | undefined;

export function lookUnder(folder: string): Look {
  const seen = new Map<string, Stats | undefined>();
  return (path) => {
    if (!seen.has(path)) seen.set(path, statOf(`${folder}/${path}`));
    return seen.get(path);
  };
}
