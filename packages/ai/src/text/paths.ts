import { oneLine } from "./format.ts";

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

/** Like `path.relative`, which a browser lacks. */
function relativePath(cwd: string, path: string): string {
  if (!path.startsWith("/")) return path;
  const [from = [], to = []] = [cwd, path].map((each) => each.split("/").filter(Boolean));
  const differs = from.findIndex((name, index) => name !== to[index]);
  const shared = differs < 0 ? from.length : differs;
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/") || ".";
}

function shownPath(path: string, cwd?: string): string {
  const near = cwd === undefined ? path : relativePath(cwd, path);
  return oneLine(near.startsWith("../../") ? path : near, 4096);
}

/** A line for each file, or for a folder of many, with what `describe` says of it. */
export function linesByPath<Item extends { path: string }>(
  items: readonly Item[],
  cwd: string | undefined,
  describe: (item: Item) => [before: string, after?: string],
): string[] {
  const kinds = new Map<string, { words: ReturnType<typeof describe>; paths: string[] }>();
  for (const item of items) {
    const words = describe(item);
    const kind = kinds.get(words.join()) ?? { words, paths: [] };
    kinds.set(words.join(), kind);
    kind.paths.push(shownPath(item.path, cwd));
  }
  return [...kinds.values()]
    .flatMap(({ words, paths }) => foldedPaths(paths).map((name) => ({ name, words })))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, words: [before, after = ""] }) => `  ${before} ${name}${after}`);
}
