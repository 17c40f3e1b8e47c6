import * as fs from "node:fs";
import { join } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { orNothing } from "@pi2/ai/internal";
import type { Copies } from "./copies.ts";
import { statOf } from "./disk.ts";
import type { Git, Repository } from "./git.ts";
import { linkObjects, type RepositoryFiles } from "./history/files.ts";
import { type Modes, ModeTable } from "./modes.ts";

interface Sources {
  root: string;
  repository: Repository;
  /** Our copies of the repository's files. */
  files: Promise<RepositoryFiles>;
  copies: Copies;
}

/** As git's own check of times goes only to the second. */
const RECENT_MS = 1100;

/**
 * Starts our index as a copy of the user's, so that their unchanged files need not be read. `doubted` are the entries
 * that may not match their file's bytes even so, as when git has converted line endings.
 */
export async function seed(
  git: Git,
  index: string,
  { root, repository: { own, common }, files, copies }: Sources,
  isExcluded: (path: string) => boolean,
): Promise<{ seeded: string[]; doubted: string[]; seededModes?: Modes }> {
  // Whatever fails below, nothing may still be writing to the store afterwards.
  const saved = await files;
  const config = fs.readFileSync(join(common, "config"), "utf8");
  if (/objectformat\s*=\s*(?!\s|sha1)/i.test(config)) return { seeded: [], doubted: [] };
  const { atime, mtime } = fs.statSync(join(own, "index"));
  fs.copyFileSync(join(own, "index"), index, fs.constants.COPYFILE_FICLONE);
  // Git doubts the entries that are as new as the index, so the copy must not look any newer.
  fs.utimesSync(index, atime, mtime);

  linkObjects(saved, copies, git.folder);
  const entries = (await git.list(["ls-files", "-z", "--stage", "-v"])).map((row) => ({
    // Any other tag or stage is a conflict, or a file that git was told not to look at. 160000 is a submodule.
    plain: row.startsWith("H 1") && !row.startsWith("H 16") && row.startsWith(" 0\t", 49),
    object: row.slice(9, 49),
    path: row.slice(row.indexOf("\t") + 1),
  }));
  const seeded = entries.map(({ path }) => path);
  const borrow = fs.existsSync(join(common, "objects/info/alternates")) ? join(common, "objects") : undefined;
  const [listed, filtered, { fileSizes, modes }] = await Promise.all([
    git.text(["cat-file", "--buffer", "--batch-check=%(objectsize)"], { borrow, input: lines(entries) }),
    filteredPaths(git, seeded, root, common),
    measure(root, seeded),
  ]);

  // A missing object has no number here, and so equals nothing.
  const sizes = listed.split("\n");
  const trusted = entries.map(
    ({ path, plain }, at) => plain && fileSizes[at] === Number(sizes[at]) && !filtered(path) && !isExcluded(path),
  );
  if (borrow) {
    const input = lines(entries.filter((_, at) => trusted[at]));
    await git.run(["pack-objects", "-q", "--window=0", join(git.folder, "objects/pack/pack")], { borrow, input });
  }
  return { seeded, doubted: seeded.filter((_, at) => !trusted[at]), seededModes: modes };
}

/** A file that has only just changed gets no size. It pauses now and then, so that git's pipes are fed and drained. */
async function measure(root: string, paths: string[]) {
  const look = (path: string) => statOf(`${root}/${path}`);
  const modes = ModeTable.suiting(paths, look);
  const since = Date.now() - RECENT_MS;
  const fileSizes: (number | undefined)[] = [];
  for (const path of paths) {
    const stats = look(path);
    modes.note(path, stats);
    if (fileSizes.push(stats && stats.ctimeMs < since ? stats.size : undefined) % 500 === 0) await letOthersRun();
  }
  return { fileSizes, modes: modes.result };
}

const lines = (entries: { object: string }[]) => entries.map(({ object }) => `${object}\n`).join("");

/** Most conversions show in a file's size, but a filter's need not: so doubt every file that has one. */
async function filteredPaths(git: Git, paths: string[], root: string, common: string) {
  const usesFilter = (file: string) => /\sfilter=/.test(orNothing(() => fs.readFileSync(file, "utf8")) ?? "");
  if (usesFilter(join(common, "info/attributes"))) return () => true;
  if (!paths.some((path) => path.endsWith(".gitattributes") && usesFilter(join(root, path)))) return () => false;
  const input = paths.map((path) => `${path}\0`).join("");
  const answers = await git.list(["check-attr", "-z", "--stdin", "filter"], { input });
  const named = new Set(answers.filter((_, at) => at % 3 === 0 && !/^un(specified|set)$/.test(answers[at + 2] ?? "")));
  return (path: string) => named.has(path);
}
