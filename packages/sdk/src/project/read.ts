import { readFileSync, statSync } from "node:fs";
import { orNothing } from "@pi2/ai/internal";

const MAX_BYTES = 8 * 1024 * 1024;

/** A regular file of modest size, or else nothing. It never waits on a pipe. */
export function bytesOf(path: string, maxBytes = MAX_BYTES): Buffer | undefined {
  return orNothing(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path) : undefined;
  });
}

export const textOf = (path: string) => bytesOf(path)?.toString() ?? "";
