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
