// Caches have no copy, so one that a turn moved, as with the folder around it, is moved back.
import { resolve } from "node:path";
import { foldersAbove, inodeOf, statOf } from "./disk.ts";
import { type Manifest, table, within } from "./manifest.ts";

export interface Move {
  from: string;
  to: string;
}

export function movedCaches(target: Manifest, source: Manifest, removed: readonly string[], project: string): Move[] {
  const cachesOf = ({ roots }: Manifest) =>
    Object.entries(roots).flatMap(([root, { caches = {} }]) =>
      Object.entries(caches).map(([path, id]) => [resolve(project, root, path), id] as const),
    );
  const later = new Map(cachesOf(source));
  // Without a time of birth, a new file may have the inode of a deleted one.
  const missing = cachesOf(target).filter(([path, id]) => !later.has(path) && !id.endsWith("/0"));
  if (missing.length === 0) return [];
  const homes = new Map(missing.map(([path, id]) => [id, path]));
  // Under its new name, the cache was saved as if it were the turn's work.
  const places = new Set([...later.keys(), ...removed, ...removed.flatMap((path) => [...foldersAbove(path)])]);
  return [...places].flatMap((from) => {
    const to = homes.get(inodeOf(statOf(from)) || "gone");
    return to && !statOf(to) ? { from, to } : [];
  });
}

/** Lets a redo find where they were, also under a name that is no cache's. */
export function noteMoves({ roots }: Manifest, moves: readonly Move[], project: string): void {
  for (const [root, state] of Object.entries(roots)) {
    const caches = table(state.caches);
    for (const { from } of moves) {
      const inner = within(resolve(project, root), from);
      if (inner) caches[inner] = inodeOf(statOf(from));
    }
    state.caches = caches;
  }
}
