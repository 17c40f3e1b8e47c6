// A test, a fixture or a whole folder of them may be a link to another place in the project.
import { readlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { realPath, statOf, textOf } from "../../disk.ts";
import { pacer } from "../../pacer.ts";
import { belongsToTests, isCode, isRunnerConfig, isSupport } from "../conventions.ts";
import { contentsOf } from "./contents.ts";

/** A folder of the project, and the path by which the tests reach it. */
export interface LinkedFolder {
  path: string;
  as: string;
}

/** The path of a file through one of `folders`, if it is in one. */
export function pathThrough(folders: readonly LinkedFolder[], file: string): string | undefined {
  const folder = folders.find(({ path }) => file.startsWith(`${path}/`));
  return folder && folder.as + file.slice(folder.path.length);
}

/**
 * Follows the links among `files` that `isGuarded` accepts, or that stand for a test folder. `aliases` has each file
 * and link that is reached, with the path by which it is. Nothing that git ignores is reached, since that is built.
 */
export async function followLinks(root: string, files: readonly string[], isGuarded: (path: string) => boolean) {
  const known = new Set(files);
  const aliases = new Map<string, string>();
  const folders: LinkedFolder[] = [];
  const isLink = (path: string) => statOf(join(root, path))?.isSymbolicLink();
  // Tests also link to the code under test, so as to import it.
  const isSource = (path: string, as: string) => {
    if (!isCode(path) || isSupport(basename(as)) || isRunnerConfig(as)) return false;
    const text = textOf(join(root, path));
    return contentsOf(as, text) !== "tests" && !belongsToTests(basename(as));
  };

  const trace = (path: string, as: string): void => {
    if (aliases.has(path)) return;
    aliases.set(path, as);
    if (isLink(path)) follow(path, as);
  };
  const follow = (link: string, as: string): void => {
    const next = resolve(root, dirname(link), readlinkSync(join(root, link)));
    const target = relative(root, join(realPath(dirname(next)), basename(next)));
    if (known.has(target)) {
      if (!isSource(target, as)) trace(target, as);
      return;
    }
    if (!target || link.startsWith(`${target}/`)) return;
    const inside = files.filter((path) => path.startsWith(`${target}/`));
    const through = (path: string) => as + path.slice(target.length);
    const isWhole = isTestFolder(basename(as)) || !inside.some((path) => isSource(path, through(path)));
    if (isWhole && inside.length > 0) folders.push({ path: target, as });
    for (const path of inside) {
      if (isWhole || (isCode(path) && !isSource(path, through(path)))) trace(path, through(path));
    }
  };

  const pause = pacer();
  for (const path of files) {
    await pause();
    if ((isTestFolder(path) || isGuarded(path)) && isLink(path)) trace(path, path);
  }
  return { aliases, folders };
}

/** By a file that any test folder could hold. */
const isTestFolder = (path: string) => belongsToTests(`${path}/a.js`) || belongsToTests(`${path}/a.rb`);
