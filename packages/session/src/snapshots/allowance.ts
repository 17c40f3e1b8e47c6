// Which of the new and changed files a scan can save.
import { statfsSync } from "node:fs";
import { bulkOf } from "./bulk.ts";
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
