// The guard works outside the sandbox on a tree that the model controls, so nothing here follows a link.
import * as fs from "node:fs";
import { chmod, readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";

const CHUNK = 1024 * 1024;

export const statOf = (path: string) => orNothing(() => fs.lstatSync(path, { throwIfNoEntry: false }));

/** The text of a regular file of modest size, else "". Never waits on a pipe. */
export function textOf(path: string): string {
  const stats = orNothing(() => fs.statSync(path, { throwIfNoEntry: false }));
  return (stats?.isFile() && stats.size <= 8 * CHUNK && orNothing(() => fs.readFileSync(path, "utf8"))) || "";
}

/** Resolves links, also in a path whose end does not exist. */
export function realPath(path: string): string {
  const parent = dirname(path);
  return (
    orNothing(() => fs.realpathSync.native(path)) ?? (parent === path ? path : join(realPath(parent), basename(path)))
  );
}

/** The folders on the way to a relative path, outermost first. */
export function foldersOf(path: string): string[] {
  const parts = path.split("/");
  return parts.slice(1).map((_, at) => parts.slice(0, at + 1).join("/"));
}

export function copy(from: string, to: string): void {
  if (fs.lstatSync(from).isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
  else fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
}

/** Whenever it is interrupted, a whole version is at one end or the other. */
export function move(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true });
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
    const partial = `${to}.pi2-partial`;
    const filter = (path: string) => !statOf(path)?.isFIFO() && !statOf(path)?.isSocket();
    fs.rmSync(partial, { recursive: true, force: true });
    fs.cpSync(from, partial, { recursive: true, verbatimSymlinks: true, filter });
    if (statOf(partial)) fs.renameSync(partial, to);
    fs.rmSync(from, { recursive: true });
  }
}

/** Whether two files, or two links, have the same content and may both be executed or both not. */
export function areSame(one: string, other: string): boolean {
  const [a, b] = [statOf(one), statOf(other)];
  if (a?.isSymbolicLink() && b?.isSymbolicLink()) return fs.readlinkSync(one) === fs.readlinkSync(other);
  if (!a?.isFile() || !b?.isFile() || a.size !== b.size || (a.mode ^ b.mode) & 0o100) return false;
  const files = [one, other].flatMap((path) => orNothing(() => fs.openSync(path, "r")) ?? []);
  try {
    for (let at = 0; at < a.size; at += CHUNK) {
      const [left, right] = files.map((file) => {
        const buffer = Buffer.allocUnsafe(Math.min(CHUNK, a.size - at));
        return buffer.subarray(0, fs.readSync(file, buffer, 0, buffer.length, at));
      });
      if (!left || !right?.equals(left)) return false;
    }
    return true;
  } finally {
    for (const file of files) fs.closeSync(file);
  }
}

/** Makes every folder on the way to `path` a real one. Whatever else stands there is handed to `evict`. */
export function makeRealFolders(root: string, path: string, evict: (path: string) => void): void {
  for (const folder of foldersOf(path)) {
    const stats = statOf(join(root, folder));
    if (stats?.isDirectory()) continue;
    if (stats) evict(folder);
    fs.mkdirSync(join(root, folder));
  }
}

export async function removeFolder(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
  // Some tools leave folders that cannot be written, as Go does with its modules.
  await remove().catch(() => unlock(path).then(remove));
}

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
  }
}
