import { randomUUID } from "node:crypto";
import { constants, fstatSync, type Stats, statSync } from "node:fs";
import { access, open, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { formatSize } from "../text/amounts.ts";
import { requireRegularFile } from "./file-errors.ts";
import { inHeldFolder, withHeld } from "./held-path.ts";

interface StoredFile {
  bytes: Buffer;
  stats: Stats;
}

/** A change holds the whole file in memory, several times over. */
const MAX_FILE_BYTES = 16 * 1024 * 1024;

export function requireChangeableSize(name: string, size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new Error(`${name} is ${formatSize(size)}, over the limit of ${formatSize(MAX_FILE_BYTES)}. Use bash.`);
}

/** `real` is a real path. */
export function load(real: string, name: string): Promise<StoredFile> {
  return withHeld(real, async (path) => {
    const stats = statSync(path);
    requireRegularFile(name, stats);
    requireChangeableSize(name, stats.size);
    return { bytes: await readFile(path), stats };
  });
}

export const loadIfAny = (real: string, name: string) => statSync(real, { throwIfNoEntry: false }) && load(real, name);

/** `real` is a real path, so that links to it stay links. Readers see the old content or the new, never a part. */
export async function store(real: string, bytes: Buffer, previous?: Stats): Promise<Stats> {
  // A rename would replace even a read-only file.
  if (previous) await access(real, constants.W_OK);
  // A rename would leave the other hard links with the old content.
  if (previous && previous.nlink > 1) return withHeld(real, (path) => overwrite(path, bytes));
  return inHeldFolder(real, (path) => replace(path, bytes, previous)).catch((error: NodeJS.ErrnoException) => {
    // The file can be written, but its folder takes no new one.
    if (previous && error.code === "EACCES") return withHeld(real, (path) => overwrite(path, bytes));
    throw error;
  });
}

/** Takes any further space first, so that a full disk leaves the old content whole. */
async function overwrite(path: string, bytes: Buffer): Promise<Stats> {
  const old = await readFile(path);
  const file = await open(path, "r+");
  const write = async (content: Buffer, from: number, to: number) => {
    for (let at = from; at < to; ) at += (await file.write(content, at, to - at, at)).bytesWritten;
  };
  try {
    await write(bytes, old.length, bytes.length);
    await write(bytes, 0, Math.min(old.length, bytes.length));
    await file.truncate(bytes.length);
    return fstatSync(file.fd);
  } catch (error) {
    await file.truncate(old.length);
    // A file system that copies on write can also run out in the middle of the old bytes.
    await write(old, 0, old.length).catch(() => {});
    throw error;
  } finally {
    await file.close();
  }
}

async function replace(path: string, bytes: Buffer, previous?: Stats): Promise<Stats> {
  const draft = join(dirname(path), `.pi2-${randomUUID()}.tmp`);
  const file = await open(draft, "wx", previous ? 0o600 : 0o666);
  try {
    await file.writeFile(bytes);
    if (previous) {
      // Only root may give a file away. The owner goes first, since changing it clears set-id bits.
      await file.chown(previous.uid, previous.gid).catch(() => {});
      await file.chmod(previous.mode);
      // Otherwise a power cut could keep the rename and lose both versions.
      await file.datasync();
    }
    await rename(draft, path);
    return fstatSync(file.fd);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  } finally {
    await file.close();
  }
}
