import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { shortHash } from "../names.ts";
import { entriesOf, raw, statOf } from "./disk.ts";
import { isLink } from "./manifest.ts";

/** A file of the user's is in the way, so a retry would not help. */
export class BlockedPathError extends Error {}

/** Throws if a parent folder has become a link, which would redirect the write. */
export function refuseLinkedParent(folder: string): void {
  for (let path = folder; path !== dirname(path); path = dirname(path)) {
    if (statOf(path)?.isDirectory() === false) throw new BlockedPathError(`${path} is no longer a folder`);
  }
}

/** Always the same name, so that the next attempt can clear up after a kill. */
export const draftOf = (path: string) => raw(join(dirname(path), `.pi2-${shortHash(basename(path))}`));

/** Gives `path` the bytes of the file `content`, whole or not at all if it can be replaced. Its folder must exist. */
export function putFile(path: string, content: string, mode: number): void {
  const old = statOf(path);
  if (old?.isDirectory()) removeEmptyFolders(path);
  const draft = draftOf(path);
  whileWritable(dirname(path), () => {
    try {
      fs.rmSync(draft, { force: true });
      if (isLink(mode)) fs.symlinkSync(fs.readFileSync(content), draft);
      else fs.copyFileSync(content, draft, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
      // Matters when root works on someone else's files; nobody else may, or need, do this.
      const owner = old ?? statOf(dirname(path));
      if (owner && process.getuid?.() === 0) orNothing(() => fs.lchownSync(draft, owner.uid, owner.gid));
      if (!isLink(mode)) fs.chmodSync(draft, mode);
      fs.renameSync(draft, raw(path));
    } catch (error) {
      orNothing(() => fs.unlinkSync(draft));
      // Another user's folder can hold a file of ours, which can then only be written in place.
      if ((error as NodeJS.ErrnoException).code !== "EACCES" || !old?.isFile() || isLink(mode)) throw error;
      overwrite(path, fs.readFileSync(content), mode);
    }
  });
}

function overwrite(path: string, bytes: Buffer, mode: number): void {
  const file = fs.openSync(raw(path), fs.constants.O_WRONLY | fs.constants.O_NOFOLLOW);
  try {
    if ((fs.fstatSync(file).mode & 0o7777) !== mode) fs.fchmodSync(file, mode);
    fs.writeFileSync(file, bytes);
    fs.ftruncateSync(file, bytes.length);
  } finally {
    fs.closeSync(file);
  }
}

/** For a change in a folder that its owner has made read-only. */
export function whileWritable(folder: string, change: () => void): void {
  const mode = (statOf(folder)?.mode ?? 0o200) & 0o7777;
  const opened = (mode & 0o200) === 0 && orNothing(() => fs.chmodSync(raw(folder), mode | 0o200) ?? true);
  try {
    change();
  } finally {
    if (opened) fs.chmodSync(raw(folder), mode);
  }
}

function removeEmptyFolders(path: string): void {
  for (const { name, isFolder } of entriesOf(path) ?? []) {
    if (!isFolder) throw new BlockedPathError("a folder with other files is in its place");
    removeEmptyFolders(join(path, name));
  }
  fs.rmdirSync(raw(path));
}
