import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";

/** Bounds the time in a huge folder. The walk goes level by level, so what is near the top is always found. */
const MAX_ENTRIES = 50_000;
/** Dependencies, in which a `*.pem` is a CA bundle or a test fixture. */
const SKIPPED = /^(\.git|node_modules|site-packages|\.?venv|\.tox|vendor|target|\.cache|\.cargo|\.rustup|\.npm)$/;

type Visit = (path: string, entry: Dirent) => "skip" | undefined;

interface WalkOptions {
  maxEntries?: number;
  withDependencies?: boolean;
  list?(folder: string): Dirent[];
}

export const entriesOf = (folder: string) => orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/**
 * Calls `visit` for each entry under `root`, nearest first. It enters no link, no folder of dependencies, and no folder
 * for which `visit` returns "skip".
 */
export function walkFolder(root: string, visit: Visit, options?: WalkOptions): void {
  Array.from(walkInSteps(root, visit, options));
}

/** As `walkFolder`, a folder at a time. */
export function* walkInSteps(root: string, visit: Visit, options: WalkOptions = {}): Generator<void> {
  const { maxEntries = MAX_ENTRIES, withDependencies = false, list = entriesOf } = options;
  const folders = [root];
  let entries = 0;
  for (const folder of folders) {
    for (const entry of list(folder)) {
      entries++;
      const path = join(folder, entry.name);
      const isWanted = visit(path, entry) !== "skip" && entry.isDirectory();
      if (isWanted && (withDependencies || !SKIPPED.test(entry.name))) folders.push(path);
    }
    if (entries > maxEntries) break;
    yield;
  }
}
