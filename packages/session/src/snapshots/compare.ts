import { dirname, join, resolve } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { stampOf } from "./disk.ts";
import type { Git } from "./git.ts";
import type { Manifest, RootState } from "./manifest.ts";
import { View } from "./view.ts";

export interface Comparison {
  /** Sorted by path. */
  changes: FileChange[];
  views: [View, View];
}

/** With `paths`, only those are compared, and one that either side does not cover is `unsaved`. */
export async function compare(
  [from, to]: [Manifest, Manifest],
  paths: readonly string[] | undefined,
  project: string,
  git: Git,
): Promise<Comparison> {
  const shared = Object.entries(from.roots).flatMap(([name, old]) => {
    const now = to.roots[name];
    return now ? { root: resolve(project, name), old, now } : [];
  });
  const extras = [from, to].flatMap((side) => Object.keys(side.extras).filter((name) => side.extras[name] !== false));
  const inRoots = paths ? [] : await Promise.all(shared.map((pair) => mayDiffer(pair, git)));
  const candidates = [...new Set(paths ?? [...inRoots.flat(), ...extras.map((name) => resolve(project, name))])];
  const [old, now] = await Promise.all([
    View.open(from, candidates, project, git),
    View.open(to, candidates, project, git),
  ]);

  const files = candidates.flatMap((path): FileChange | [] => {
    const [before, after] = [old.at(path), now.at(path)];
    if (before === undefined || after === undefined) return { path, change: "unsaved" };
    if (before?.object === after?.object && before?.mode === after?.mode) return [];
    return { path, change: before && after ? "changed" : after ? "added" : "deleted" };
  });
  // A file that only came into view, as when there is room for it at last, has not changed.
  const seen = files.filter(({ path }) => old.at(path) !== undefined);
  const changes = paths ? files : [...seen, ...restamped(shared, seen)];
  return { changes: changes.sort((a, b) => (a.path < b.path ? -1 : 1)), views: [old, now] };
}

interface RootPair {
  root: string;
  old: RootState;
  now: RootState;
}

async function mayDiffer({ root, old, now }: RootPair, git: Git): Promise<string[]> {
  if (!old.tree || !now.tree) return [];
  const inTrees =
    old.tree === now.tree ? [] : await git.list(["diff-tree", "-r", "-z", "--name-only", old.tree, now.tree]);
  const all = old.umask === now.umask ? [] : await git.list(["ls-tree", "-rz", "--name-only", old.tree]);
  const moded = [old, now].flatMap(({ modes }) =>
    Object.keys(modes).filter((key) => old.modes[key] !== now.modes[key]),
  );
  const apart = [old, now].flatMap(({ apart = {} }) => Object.keys(apart));
  return [...inTrees, ...all, ...moded.filter((key) => !key.endsWith("/")), ...apart].map((path) => `${root}/${path}`);
}

/** What has no copy, and may have changed. */
function restamped(roots: RootPair[], files: FileChange[]): FileChange[] {
  // A changed stamp is ignored if a known file change explains it.
  const explained = new Set<string>();
  for (const { path } of files) for (let at = path; !explained.has(at); at = dirname(at)) explained.add(at);
  return roots.flatMap(({ root, old, now }): FileChange[] => {
    if (!old.tree || !now.tree) return [{ path: root, change: "unsaved" }];
    const places = [...new Set([...Object.keys(old.unsaved), ...Object.keys(now.unsaved)])];
    const differs = (place: string) => {
      const before = old.unsaved[place];
      // What has a copy by now has no stamp.
      const after = now.unsaved[place] ?? stampOf(join(root, place));
      return before !== after && before !== "" && after !== "" && !explained.has(join(root, place));
    };
    return places.filter(differs).map((place) => ({ path: join(root, place), change: "unsaved" }));
  });
}
