import type { Stats } from "node:fs";
import { showControls } from "../text/control-pictures.ts";

const EXPLANATIONS: Record<string, string> = {
  ENOENT: "does not exist. Check the path, or find the file with glob.",
  ENOTDIR: "has a file where a folder should be. Check the path.",
  EACCES: "is not accessible: permission denied. Check its mode and owner, and its folder's.",
  EPERM: "cannot be changed by this user. Check its owner and attributes.",
  ELOOP: "is a loop of symbolic links. Repair or remove the link.",
  ENAMETOOLONG: "is too long a name. Choose a shorter one.",
  EROFS: "is on a read-only file system. Write somewhere else.",
  ENOSPC: "could not be written: the disk is full. Free some space.",
  EDQUOT: "could not be written: the disk quota is used up. Free some space.",
};

/** Runs `work`, and rewords a system error about `path` as its cause and fix. */
export async function withFileErrors<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const explanation = EXPLANATIONS[(cause as NodeJS.ErrnoException).code ?? ""];
    throw explanation ? new Error(`${showControls(path)} ${explanation}`, { cause }) : cause;
  }
}

/** Opening a FIFO or a device could block for ever, or never reach an end. */
export function requireRegularFile(path: string, stats: Stats): void {
  if (stats.isFile()) return;
  const kind = stats.isDirectory() ? "folder" : stats.isFIFO() ? "FIFO" : stats.isSocket() ? "socket" : "device";
  throw new Error(`${path} is a ${kind}, not a regular file. Name a file, or use bash.`);
}
