import { createHash } from "node:crypto";
import type { Stats } from "node:fs";

/** Up to this size, content decides whether a file has changed, since timestamps miss quick changes and count a `touch`. */
export const HASHED_BYTES = 1024 * 1024;

/** `start` holds the file's first `HASHED_BYTES` at least, or all of a shorter one. */
export function fingerprint(stats: Stats, start: Buffer): string {
  if (stats.size > HASHED_BYTES) return `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
  return createHash("sha256").update(start).digest("base64");
}
