import { readlinkSync } from "node:fs";
import type { Copies } from "./copies.ts";
import { statOf } from "./disk.ts";
import { LINK, type SavedFile } from "./manifest.ts";
import { raw } from "./raw-names.ts";

/** Saves one file or link without git. Null if there is neither. */
export async function saveFile(path: string, copies: Copies): Promise<SavedFile | null> {
  const stats = statOf(path);
  if (stats?.isSymbolicLink()) return { object: copies.saveBytes(readlinkSync(raw(path), "buffer")), mode: LINK };
  return stats?.isFile() ? { object: await copies.save(path, stats.size), mode: stats.mode & 0o7777 } : null;
}
