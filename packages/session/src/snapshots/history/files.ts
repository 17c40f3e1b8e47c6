// A repository as a snapshot has it: the files of its git folder.
import { existsSync, linkSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { Copies } from "../copies.ts";
import { type SavedFile, table } from "../manifest.ts";

/** By their paths in the git folder. `identity` tells the next scan whether it has to read one again. */
export type RepositoryFiles = Record<string, SavedFile & { identity?: string }>;

/** Git never changes such a file, and its name says what is in it. */
export const isObjectFile = (name: string) => /^objects\/([0-9a-f]{2}\/[0-9a-f]+|pack\/[^.]+\.(pack|idx))$/.test(name);

/** `list` names the copy that lists them. Empty if there is none. */
export function readFiles(list: string | undefined, copies: Copies): RepositoryFiles {
  return table(list ? orNothing(() => JSON.parse(copies.read(list).toString())) : undefined);
}

/** Lets a git folder of our own read these objects, at no cost in space. */
export function linkObjects(files: RepositoryFiles, copies: Copies, gitFolder: string): void {
  const folders = new Set<string>();
  // In reverse, a pack comes before the .idx that announces it.
  for (const name of Object.keys(files).filter(isObjectFile).sort().reverse()) {
    const target = join(gitFolder, name);
    if (!folders.has(dirname(target))) mkdirSync(dirname(target), { recursive: true });
    folders.add(dirname(target));
    if (!existsSync(target)) linkSync(copies.pathOf(files[name]?.object ?? ""), target);
  }
}
