import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { orNothing } from "@pi2/ai/internal";

const ACCESS_MODE = 0o3;

/**
 * Those of `paths` that a process has open for writing, each with its id. Only Linux tells, and only of the user's own
 * processes.
 */
export function openForWriting(paths: readonly string[]): Map<string, string> {
  const wanted = new Set(paths);
  const open = new Map<string, string>();
  const namesIn = (folder: string) => orNothing(() => readdirSync(folder)) ?? [];
  for (const pid of wanted.size > 0 ? namesIn("/proc").filter((name) => /^\d+$/.test(name)) : []) {
    for (const fd of namesIn(`/proc/${pid}/fd`)) {
      const path = orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
      if (!path || !wanted.has(path)) continue;
      const [, flags = "0"] =
        /^flags:\s*(\d+)/m.exec(orNothing(() => readFileSync(`/proc/${pid}/fdinfo/${fd}`, "utf8")) ?? "") ?? [];
      if (Number.parseInt(flags, 8) & ACCESS_MODE) open.set(path, pid);
    }
  }
  return open;
}
