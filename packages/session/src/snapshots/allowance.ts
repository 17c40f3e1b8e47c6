// Which of the new and changed files a scan can save.
import { statfsSync } from "node:fs";
import { type CachedStat, canRead, placesTest } from "./disk.ts";
import type { SnapshotLimits } from "./git-snapshots.ts";

export const REASONS = {
  size: "it is too large for checkpoints",
  space: "there is no room on the disk for a copy",
  access: "it cannot be read",
  home: "it is the home folder, or holds it",
};

/** What may be added whatever the workspace holds already, as a share of the store: so ordinary edits always fit. */
const ROUTINE_SHARE = 0.01;

interface AllowanceOptions {
  root: string;
  /** A folder on the store's file system. */
  store: string;
  limits: SnapshotLimits;
  look: CachedStat;
  /** The size of the files that are saved, and have not changed. */
  savedBytes(): Promise<number>;
}

/** Half of what is free, so that checkpoints never fill the disk. */
export function usableSpace(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return (bavail * bsize) / 2;
}

export async function withinAllowance(
  candidates: string[],
  { root, store, limits, look, savedBytes }: AllowanceOptions,
) {
  const sizeOf = (path: string) => look(path)?.size ?? 0;
  const without = (places: string[], paths: string[]) => {
    const isLeftOut = placesTest(places);
    return paths.filter((path) => !isLeftOut(path));
  };

  // By number first, so that a million files need not be looked at.
  const tooMany = bulkOf(candidates, () => 1, limits.newFiles);
  const present = without(tooMany, candidates).filter((path) => look(path)?.isFile() || look(path)?.isSymbolicLink());
  const unreadable = present.filter((path) => look(path)?.isFile() && !canRead(`${root}/${path}`));
  const readable = without(unreadable, present);

  // A turn's two snapshots must both fit in the store, even if it changes every file.
  const routine = limits.storeBytes * ROUTINE_SHARE;
  const isRoutine = readable.reduce((sum, path) => sum + sizeOf(path), 0) <= routine;
  const room = isRoutine ? routine : Math.max(routine, limits.storeBytes / 2 - (await savedBytes()));
  const oversized = readable.filter((path) => sizeOf(path) > limits.fileBytes);
  const tooHeavy = bulkOf(without(oversized, readable), sizeOf, room);
  const light = without([...oversized, ...tooHeavy], readable);
  const noSpace = light.length > 0 ? bulkOf(light, sizeOf, usableSpace(store)) : [];
  return { allowed: without(noSpace, light), tooLarge: [...tooMany, ...oversized, ...tooHeavy], noSpace, unreadable };
}

/** Beyond this many places to leave out in a folder, it is the folder itself that is too large. */
const MAX_IN_FOLDER = 10;
const MAX_IN_ROOT = 200;

/**
 * The heaviest files and folders, without which the rest weighs at most `limit`. The empty path stands for the root.
 */
export function bulkOf(paths: readonly string[], weigh: (path: string) => number, limit: number): string[] {
  const excess = paths.reduce((sum, path) => sum + weigh(path), 0) - limit;
  const bulk = excess > 0 ? heaviest({ place: "", paths: [...paths] }, excess, 1) : [];
  return bulk.length > MAX_IN_ROOT ? [""] : bulk;

  /** Names `src/data` rather than all of `src`, where that is enough. */
  function heaviest({ place, paths }: Omit<Group, "weight">, excess: number, depth: number): string[] {
    const needed: [Group, number][] = [];
    let left = excess;
    for (const group of groups(paths, weigh, depth)) {
      if (left <= 0) break;
      needed.push([group, Math.min(left, group.weight)]);
      left -= group.weight;
    }
    if (needed[0]?.[0].place === place || needed.length > (place ? MAX_IN_FOLDER : MAX_IN_ROOT)) return [place];
    return needed.flatMap(([group, share]) => heaviest(group, share, depth + 1));
  }
}

interface Group {
  place: string;
  paths: string[];
  weight: number;
}

function groups(paths: string[], weigh: (path: string) => number, depth: number): Group[] {
  const byPlace = new Map<string, Group>();
  for (const path of paths) {
    const place = path.split("/", depth).join("/");
    const group = byPlace.get(place) ?? { place, paths: [], weight: 0 };
    group.paths.push(path);
    group.weight += weigh(path);
    byPlace.set(place, group);
  }
  return [...byPlace.values()].sort((a, b) => b.weight - a.weight);
}
