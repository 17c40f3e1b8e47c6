import { join } from "node:path";
import { identityOf, placesTest, statOf } from "./disk.ts";
import type { Git } from "./git.ts";
import { repositoryAt } from "./git.ts";

interface Search {
  root: string;
  /** The folders that have a `.git`, each with its last slash. */
  checkouts: readonly string[];
  caches: readonly string[];
  /** The `indexes` of the last search. What it found is in our own index by now. */
  known: readonly string[];
}

/** The files that look like caches, but that one of the user's repositories tracks. */
export async function trackedAmongCaches({ root, checkouts, caches, known }: Search, git: Git) {
  const isInCache = placesTest(caches);
  const began = Date.now();
  const files: string[] = [];
  const indexes: string[] = [];
  for (const prefix of checkouts) {
    const workTree = join(root, prefix);
    const index = join(repositoryAt(workTree).own, "index");
    const identity = identityOf(statOf(index), began);
    if (identity) indexes.push(identity);
    if (known.includes(identity)) continue;
    const inside = caches.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
    const listed = await git
      .with({ workTree, index })
      .listAbout(["ls-files", "-z"], inside)
      .catch(() => []);
    for (const path of listed) if (isInCache(prefix + path)) files.push(prefix + path);
  }
  return { files, indexes };
}
