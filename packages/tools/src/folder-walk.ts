import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "./paths.ts";

/** Bounds the time in a huge folder. The walk goes level by level, so what is near the top is always found. */
export const MAX_ENTRIES = 50_000;
/** Other people's code, in which `*.pem` is a list of authorities or a test's fixture. */
const SKIPPED = /^(\.git|node_modules|site-packages|\.?venv|\.tox|vendor|target|\.cache|\.cargo|\.rustup|\.npm)$/;

/**
 * Calls `visit` for each entry under `root`, nearest first. It enters no link, no folder of dependencies, and no folder
 * for which `visit` returns "skip".
 */
export function walkFolder(
  root: string,
  visit: (path: string, entry: Dirent) => "skip" | undefined,
  maxEntries = MAX_ENTRIES,
): void {
  const folders = [root];
  let entries = 0;
  for (const folder of folders) {
    for (const entry of orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      entries++;
      const path = join(folder, entry.name);
      if (visit(path, entry) !== "skip" && entry.isDirectory() && !SKIPPED.test(entry.name)) folders.push(path);
    }
    if (entries > maxEntries) break;
  }
}
