// How lists of files are written, in a terminal and in a browser alike.

/** A folder with more changed files than this is named in their place, with their number. */
const MAX_IN_FOLDER = 20;

/** Every path is in the result, by its name or by its folder's: `data/ (1200 files)`. */
export function foldedPaths(paths: readonly string[]): string[] {
  const fold = (inside: readonly string[], prefix: string): string[] => {
    const groups = new Map<string, string[]>();
    for (const path of inside) {
      const end = path.indexOf("/", prefix.length);
      const place = end < 0 ? path : path.slice(0, end + 1);
      const group = groups.get(place) ?? [];
      groups.set(place, group);
      group.push(path);
    }
    const names = [...groups].flatMap(([place, group]) => (place === group[0] ? group : fold(group, place)));
    const isFolder = !/^(\/|(\.\.\/)*)$/.test(prefix);
    return isFolder && names.length > MAX_IN_FOLDER ? [`${prefix} (${inside.length} files)`] : names;
  };
  return fold(paths, "");
}
