import { constants, statSync } from "node:fs";
import { access, mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** Atomic, but for a file with several hard links, which a rename would part. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) throw new Error(`${path} is not a file.`);
  // A rename would replace even a read-only file.
  await (old ? access(path, constants.W_OK) : mkdir(dirname(path), { recursive: true }));
  await (old && old.nlink > 1 ? writeFile : writeFileAtomic)(path, text);
}
