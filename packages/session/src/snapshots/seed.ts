import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { attempt } from "../attempt.ts";
import type { Git } from "./git.ts";

export interface Repository {
  /** Holds the index. */
  own: string;
  /** Holds the objects; it differs from `own` in a linked worktree. */
  common: string;
}

/** The user's repository at `root`. Found by hand, since git would read its config, which can name programs to run. */
export function repositoryAt(root: string): Repository {
  const pointer = (path: string) =>
    attempt(() =>
      fs
        .readFileSync(path, "utf8")
        .replace(/^gitdir: /, "")
        .trim(),
    );
  const own = resolve(root, pointer(join(root, ".git")) ?? ".git");
  return { own, common: resolve(own, pointer(join(own, "commondir")) ?? ".") };
}

/**
 * Starts our index as a copy of the user's, so that their unchanged files need not be read. `doubted` are the entries
 * that may not match their file's bytes even so, as when git has converted line endings.
 */
export async function seed(
  git: Git,
  index: string,
  { own, common }: Repository,
  sizeOf: (path: string) => number | undefined,
  maxBytes: number,
): Promise<{ seeded: string[]; doubted: string[] }> {
  const config = fs.readFileSync(join(common, "config"), "utf8");
  if (/objectformat\s*=\s*(?!\s|sha1)/i.test(config)) return { seeded: [], doubted: [] };
  const { atime, mtime } = fs.statSync(join(own, "index"));
  fs.copyFileSync(join(own, "index"), index);
  // Git doubts the entries that are as new as the index, so the copy must not look any newer.
  fs.utimesSync(index, atime, mtime);

  const objects = join(common, "objects");
  const listing = git.list(["ls-files", "-z", "--stage", "-v"]);
  const linked = linkObjects(objects, join(git.folder, "objects"));
  const entries = (await listing).map((row) => ({
    // Any other tag or stage is a conflict, or a file that git was told not to look at. 160000 is a submodule.
    plain: row.startsWith("H 1") && !row.startsWith("H 16") && row.startsWith(" 0\t", 49),
    object: row.slice(9, 49),
    path: row.slice(row.indexOf("\t") + 1),
  }));
  const borrow = linked ? undefined : objects;
  const answers = Promise.all([
    git.text(["cat-file", "--buffer", "--batch-check=%(objectsize)"], { borrow, input: lines(entries) }),
    filteredPaths(git, entries, common),
  ]);
  const [[listed, filtered], fileSizes] = await Promise.all([answers, inSlices(entries, ({ path }) => sizeOf(path))]);

  // A missing object has no number here, and so equals nothing.
  const sizes = listed.split("\n").map(Number);
  const trusted = entries.map(({ path, plain }, at) => {
    const size = fileSizes[at];
    return plain && size !== undefined && size === sizes[at] && size <= maxBytes && !filtered(path);
  });
  if (borrow) {
    const input = lines(entries.filter((_, at) => trusted[at]));
    await git.run(["pack-objects", "-q", "--window=0", join(git.folder, "objects/pack/pack")], { borrow, input });
  }
  const seeded = entries.map(({ path }) => path);
  return { seeded, doubted: seeded.filter((_, at) => !trusted[at]) };
}

/** Maps with pauses, in which git's pipes are fed and drained. */
async function inSlices<Item, Result>(items: Item[], work: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(work(item)) % 500 === 0) await letOthersRun();
  return results;
}

const lines = (entries: { object: string }[]) => entries.map(({ object }) => `${object}\n`).join("");

/**
 * Hard links cost no space, and outlive the user's `git gc` or `rm -rf .git`. False where they cannot be had, as on
 * another file system; then the objects have to be copied.
 */
function linkObjects(from: string, to: string): boolean {
  if (fs.existsSync(join(from, "info/alternates"))) return false;
  try {
    for (const folder of fs.readdirSync(from).filter((name) => /^([0-9a-f]{2}|pack)$/.test(name))) {
      fs.mkdirSync(join(to, folder), { recursive: true });
      const have = new Set(fs.readdirSync(join(to, folder)));
      // In reverse, a pack comes before the .idx that announces it.
      for (const name of fs.readdirSync(join(from, folder)).sort().reverse()) {
        const wanted = /^([0-9a-f]{38}|[^.].*\.(pack|idx))$/.test(name) && !have.has(name);
        if (wanted) fs.linkSync(join(from, folder, name), join(to, folder, name));
      }
    }
    return true;
  } catch {
    return false;
  }
}

/** Most conversions show in a file's size, but a filter's need not: so doubt every file that has one. */
async function filteredPaths(git: Git, entries: { path: string }[], common: string) {
  const usesFilter = (file: string) => /\sfilter=/.test(attempt(() => fs.readFileSync(file, "utf8")) ?? "");
  if (usesFilter(join(common, "info/attributes"))) return () => true;
  if (!entries.some(({ path }) => path.endsWith(".gitattributes"))) return () => false;
  const input = entries.map(({ path }) => `${path}\0`).join("");
  const answers = await git.list(["check-attr", "-z", "--stdin", "filter"], { input });
  const paths = new Set(answers.filter((_, at) => at % 3 === 0 && !/^un(specified|set)$/.test(answers[at + 2] ?? "")));
  return (path: string) => paths.has(path);
}
