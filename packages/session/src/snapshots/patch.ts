import { join } from "node:path";
import type { Git } from "./git.ts";
import { isLink, within } from "./manifest.ts";
import type { View } from "./view.ts";

/** Has git compare two trees that hold only `paths`, which also works for files that are in no root's tree. */
export async function patchOf(views: [View, View], paths: string[], project: string, git: Git, scratch: string) {
  const trees = views.map(async (view, side) => {
    const entries = paths.flatMap((path) => {
      const file = view.at(path);
      if (!file) return [];
      const mode = isLink(file.mode) ? "120000" : file.mode & 0o100 ? "100755" : "100644";
      return `${mode} ${file.object}\t${within(project, path) ?? path.slice(1)}`;
    });
    const building = git.with({ workTree: scratch, index: join(scratch, `index-${side}`) });
    await building.update(["--index-info"], entries);
    return building.text(["write-tree"]);
  });
  return (await git.run(["diff-tree", "--patch", ...(await Promise.all(trees))], { workTree: scratch })).toString();
}
