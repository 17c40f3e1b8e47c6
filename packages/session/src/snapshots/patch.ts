import { join } from "node:path";
import type { Comparison } from "./compare.ts";
import { statOf } from "./disk.ts";
import { isLink, within } from "./manifest.ts";
import type { Stores } from "./scan.ts";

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
