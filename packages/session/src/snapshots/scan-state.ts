import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { contentsOf } from "../folders.ts";
import { type RootState, writeJson } from "./manifest.ts";

/** What one scan of a root saves for the next. It names its index file, so that a crash cannot mismatch the two. */
export interface Scan {
  index: string;
  state: RootState;
  /** Git compares times to the second, so it could miss a further change to these. Each has its `identityOf`. */
  recent: [string, string][];
  /** Those that the user's repository does not track. Git would not tell us of a `.git` that appears in one. */
  folders: string[];
  /** Those, the tracked ones and the git folders. Release 0.1 did not list them. */
  allFolders?: string[];
  /** The identities of the user's indexes, as they were last searched for tracked files. */
  indexes: string[];
}

const SCAN_FILE = "scan.json";

export const lastScan = (folder: string): Scan | undefined =>
  orNothing(() => JSON.parse(readFileSync(join(folder, SCAN_FILE), "utf8")));

export function keepScan(folder: string, scan: Scan): void {
  writeJson(join(folder, SCAN_FILE), scan);
  const wanted = [SCAN_FILE, scan.index].map((name) => join(folder, name));
  for (const path of contentsOf(folder)) if (!wanted.includes(path)) rmSync(path, { force: true });
}
