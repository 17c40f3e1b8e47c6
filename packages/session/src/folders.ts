import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";

/** The paths of what is in `folder`; none if it is not there. */
export function contentsOf(folder: string): string[] {
  return (orNothing(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
}

export interface SessionFile {
  path: string;
  written: number;
}

export const newestFirst = (a: SessionFile, b: SessionFile) => b.written - a.written || (a.path < b.path ? 1 : -1);

/** The session files in `folder`, the one written last first. */
export function sessionFiles(folder: string): SessionFile[] {
  return contentsOf(folder)
    .flatMap((path) => {
      const stats = path.endsWith(".jsonl") ? orNothing(() => statSync(path)) : undefined;
      return stats?.isFile() && stats.size > 0 ? { path, written: stats.mtimeMs } : [];
    })
    .sort(newestFirst);
}
