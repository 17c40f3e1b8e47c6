import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "./git.ts";
import { repositoryAt } from "./git.ts";
import { within } from "./manifest.ts";

const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/** Those of `paths` that the project's ignore rules match, and that its repository does not track all the same. */
export async function ignoredAmong(paths: readonly string[], root: string, git: Git, scratch: string) {
  const { own, common } = repositoryAt(root);
  const local = join(common, "info/exclude");
  const rules = ["--exclude-standard", ...(existsSync(local) ? [`--exclude-from=${local}`] : [])];
  const ignoredIn = (index: string) =>
    git.list(["ls-files", "-z", "--cached", "--ignored", ...rules], { workTree: root, index });

  // Unlike check-ignore, an index takes paths that lie beyond a link or in a submodule.
  const index = join(scratch, "index");
  const entries = paths.flatMap((path) => within(root, path) || []).map((path) => `100644 ${EMPTY_BLOB}\t${path}`);
  if (entries.length === 0) return [];
  await git.with({ workTree: root, index }).update(["--index-info"], entries);
  const ignored = await ignoredIn(index);
  const tracked = new Set(ignored.length > 0 ? await ignoredIn(join(own, "index")).catch(() => []) : []);
  return ignored.filter((path) => !tracked.has(path)).map((path) => `${root}/${path}`);
}
