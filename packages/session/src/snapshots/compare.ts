import { dirname, join, resolve } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { stampOf, statOf } from "./disk.ts";
import type { Git } from "./git.ts";
import { isLink, type Manifest, type RootState, within } from "./manifest.ts";
import type { Stores } from "./scan.ts";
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

/** Nobody reads the diff of a larger file. */
const MAX_SHOWN_BYTES = 20 * 1024 * 1024;

/** Has git compare two trees that hold only the changed files, which also works for those in no root's tree. */
export async function patchOf({ changes, views }: Comparison, project: string, stores: Stores, scratch: string) {
  const { git, copies } = stores;
  const objectsOf = (path: string) => views.flatMap((view) => view.at(path)?.object ?? []);
  const isHuge = (object: string) => (statOf(copies.pathOf(object))?.size ?? 0) > MAX_SHOWN_BYTES;
  const saved = changes.filter(({ change }) => change !== "unsaved").map(({ path }) => path);
  const huge = saved.filter((path) => objectsOf(path).some(isHuge));
  const shown = saved.filter((path) => !huge.includes(path));
  const nameOf = (path: string) => within(project, path) ?? path.slice(1);

  // A repository of its own, so that the store does not get the copies a second time.
  const reader = git.at(join(scratch, "git")).with({ workTree: scratch, borrow: join(git.folder, "objects") });
  reader.initialise();
  const copied = shown.flatMap(objectsOf).filter((object) => copies.has(object));
  const input = copied.map((object) => `${copies.pathOf(object)}\n`).join("");
  if (input) await reader.run(["hash-object", "-w", "--no-filters", "--stdin-paths"], { input });

  const trees = views.map(async (view, side) => {
    const entries = shown.flatMap((path) => {
      const file = view.at(path);
      if (!file) return [];
      return `${isLink(file.mode) ? 120000 : file.mode & 0o100 ? 100755 : 100644} ${file.object}\t${nameOf(path)}`;
    });
    const building = reader.with({ index: join(scratch, `index-${side}`) });
    await building.update(["--index-info"], entries);
    return building.text(["write-tree"]);
  });
  const patch = await reader.run(["diff-tree", "--patch", ...(await Promise.all(trees))]);
  return patch + huge.map((path) => `Large files a/${nameOf(path)} and b/${nameOf(path)} differ\n`).join("");
}
