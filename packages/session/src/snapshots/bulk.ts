/** Beyond this many places to leave out, it is the root itself that is too large. */
const MAX_PLACES = 50;

/**
 * The heaviest files and folders, without which the rest weighs at most `limit`. The empty path stands for the root.
 */
export function bulkOf(paths: string[], weigh: (path: string) => number, limit: number): string[] {
  let excess = paths.reduce((sum, path) => sum + weigh(path), 0) - limit;
  const bulk: string[] = [];
  for (let group of excess > 0 ? groups(paths, weigh, 1) : []) {
    if (excess <= 0) break;
    // Blame `src/data` rather than all of `src`, where that is enough.
    for (let depth = 2; ; depth++) {
      const [inner] = groups(group.paths, weigh, depth);
      if (!inner || inner.place === group.place || inner.weight < Math.min(excess, group.weight)) break;
      group = inner;
    }
    bulk.push(group.place);
    excess -= group.weight;
  }
  return bulk.length > MAX_PLACES ? [""] : bulk;
}

function groups(paths: string[], weigh: (path: string) => number, depth: number) {
  const byPlace = new Map<string, { place: string; paths: string[]; weight: number }>();
  for (const path of paths) {
    const place = path.split("/", depth).join("/");
    const group = byPlace.get(place) ?? { place, paths: [], weight: 0 };
    group.paths.push(path);
    group.weight += weigh(path);
    byPlace.set(place, group);
  }
  return [...byPlace.values()].sort((a, b) => b.weight - a.weight);
}
