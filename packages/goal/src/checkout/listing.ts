// Asks only the source's repository: code that has run in the target may have written that one's git config.
import { basename, dirname, join } from "node:path";
import { foldersOf, statOf } from "../disk.ts";
import { Repository } from "../git/repository.ts";
import type { Env } from "../git/run-git.ts";
import { ownText, type Roots } from "./paths.ts";

/** What a work tree holds, from its root. */
export interface Listing {
  tracked: string[];
  links: string[];
  submodules: string[];
  /** Outermost only. Installed dependencies and CMake builds count even if no rule names them. */
  ignored: string[];
  /** New, changed or deleted. */
  uncommitted: string[];
}

/** Finds the folder in an untracked file's path that nobody would commit, though no rule ignores it. */
const GENERATED = /^(.*?\/)??node_modules(?=\/)|^.+(?=\/(pyvenv\.cfg|CMakeCache\.txt)$)/;

const split = (output: string) => output.split("\0").flatMap((entry) => entry.replace(/\/$/, "") || []);

export async function listSource({ source, target }: Roots, env: Env): Promise<Listing> {
  const repository = new Repository(source, env);
  // With `matching`, a folder that merely holds nothing but ignored files is not itself called ignored.
  const options = ["--ignored=matching", "--untracked-files=all", "--ignore-submodules=all", "--no-renames"];
  const status = split(await repository.git(["status", "--porcelain", "-z", ...options]));
  const index = split(await repository.git(["ls-files", "--stage", "-z"]));
  const withMode = (mode: string) =>
    index.filter((entry) => entry.startsWith(mode)).map((entry) => entry.slice(entry.indexOf("\t") + 1));

  const withState = (state: RegExp) => status.filter((entry) => state.test(entry)).map((entry) => entry.slice(3));
  const matched = withState(/^!!/);
  // A virtual environment or a build folder may ignore itself, and git then lists what is in it.
  const ignoresAll = (path: string) => basename(path) === ".gitignore" && /^\*$/m.test(ownText(join(source, path)));
  const folders = [
    ...matched.filter(ignoresAll).map(dirname),
    ...withState(/^\?\?/).flatMap((path) => GENERATED.exec(path)?.[0] ?? []),
  ];
  const ignored = new Set([...matched, ...[...new Set(folders)].filter((folder) => !statOf(join(target, folder)))]);
  const isInIgnored = (path: string) => foldersOf(path).some((folder) => ignored.has(folder));
  return {
    tracked: withMode(""),
    links: withMode("120000"),
    submodules: withMode("160000"),
    ignored: [...ignored].filter((path) => !isInIgnored(path)),
    uncommitted: withState(/^[^!]/).filter((path) => !isInIgnored(path)),
  };
}

/** What the target holds besides tracked files, outermost only. */
export async function listExtras({ source, target }: Roots, env: Env): Promise<string[]> {
  return split(await new Repository(source, env).git(["ls-files", "--others", "--directory", "-z"], { cwd: target }));
}
