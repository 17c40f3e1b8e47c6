// Asks only the source's repository: code that has run in the target may have written that one's git config.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { areSame, foldersOf, removeFolder, statOf } from "../disk.ts";
import { Repository } from "../git/repository.ts";
import { type Env, runGit } from "../git/run-git.ts";
import { namesIn, ownText, type Roots } from "./paths.ts";

/** What a work tree holds, from its root. */
export interface Listing {
  /** With the new files that the target has too. */
  tracked: string[];
  links: string[];
  submodules: string[];
  /** Outermost only. Installed dependencies and CMake builds count even if no rule names them. */
  ignored: string[];
  /** New, changed or deleted, and not so in the target. */
  uncommitted: string[];
}

/** Finds the folder in an untracked file's path that nobody would commit, though no rule ignores it. */
const GENERATED = /^(.*?\/)??node_modules(?=\/)|^.+(?=\/(pyvenv\.cfg|CMakeCache\.txt)$)/;

const split = (output: string) => output.split("\0").flatMap((entry) => entry.replace(/\/$/, "") || []);

/** For a folder that is no repository, git gets an empty one, and so still applies the rules of what to ignore. */
async function askGit(source: string, env: Env, questions: string[][], cwd = source): Promise<string[][]> {
  const ask = (root: string) =>
    Promise.all(questions.map(async (args) => split(await new Repository(root, env).git(args, { cwd }))));
  if (statOf(join(source, ".git"))) return ask(source);
  const empty = mkdtempSync(join(tmpdir(), "pi2-listing-"));
  try {
    await runGit(["init", "--quiet", "--template="], { cwd: empty, env });
    return await ask(empty);
  } finally {
    await removeFolder(empty);
  }
}

export async function listSource({ source, target }: Roots, env: Env): Promise<Listing> {
  // With `matching`, a folder that merely holds nothing but ignored files is not itself called ignored.
  const options = ["--ignored=matching", "--untracked-files=all", "--ignore-submodules=all", "--no-renames"];
  const [status = [], index = []] = await askGit(source, env, [
    ["status", "--porcelain", "-z", ...options],
    ["ls-files", "--stage", "-z"],
  ]);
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
  const isCopied = (path: string) => !isInIgnored(path) && statOf(join(target, path)) !== undefined;
  const copied = withState(/^\?\?/).filter(isCopied);
  const isAlike = (path: string) => {
    const [from, to] = [join(source, path), join(target, path)];
    return areSame(from, to) || (!statOf(from) && !statOf(to));
  };
  return {
    tracked: [...withMode(""), ...copied],
    links: [...withMode("120000"), ...copied.filter((path) => statOf(join(target, path))?.isSymbolicLink())],
    submodules: withMode("160000"),
    ignored: [...ignored].filter((path) => !isInIgnored(path)),
    uncommitted: withState(/^[^!]/).filter((path) => !isInIgnored(path) && !isAlike(path)),
  };
}

/** Git has no way to carry these, and a check may write into one. */
export async function listEmptyFolders(source: string, env: Env, { nested = false } = {}): Promise<string[]> {
  const [others = []] = await askGit(source, env, [
    ["ls-files", "--others", "--directory", "--exclude-standard", "-z"],
  ]);
  // Git names only the outermost folder that it does not track.
  const emptyIn = (path: string): string[] => {
    if (!statOf(join(source, path))?.isDirectory()) return [];
    const names = namesIn(join(source, path));
    if (names.length === 0) return [path];
    if (!nested || names.some((name) => GENERATED.test(`${path}/${name}`))) return [];
    return names.flatMap((name) => (name === ".git" ? [] : emptyIn(`${path}/${name}`)));
  };
  return others.flatMap((path) => emptyIn(path.replace(/\/$/, "")));
}

/** What the target holds besides tracked files, outermost only. */
export async function listExtras({ source, target }: Roots, env: Env): Promise<string[]> {
  return (await askGit(source, env, [["ls-files", "--others", "--directory", "-z"]], target)).flat();
}
