import { type Dirent, readdirSync } from "node:fs";
import { orNothing } from "@pi2/ai/internal";

/** Dependencies, in which a `*.pem` is a CA bundle or a test fixture. */
const DEPENDENCIES =
  /^(\.git|node_modules|site-packages|__pycache__|\.?venv|\.(tox|cache|cargo|rustup|npm|nvm|pyenv|m2|pnpm-store))$/;
/** These mostly are, but may also be a part of the project with a `.env` of its own. So only their top is listed. */
const LIKELY_DEPENDENCIES = /\/(vendor|target|pkg\/mod)$/;
const KERNEL_FOLDERS = /^\/(proc|sys|dev)$/;

export type Visit = (path: string, entry: Dirent) => "skip" | undefined;

export interface WalkOptions {
  /** The walk goes level by level, so what is near the top is always found. */
  maxFolders?: number;
  withDependencies?: boolean;
  list?(folder: string): Dirent[];
}

export const entriesOf = (folder: string) => orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/**
 * Calls `visit` for each entry under `root`, nearest first. It enters no link, no folder of dependencies, and no folder
 * for which `visit` returns "skip". Returns how many folders it has listed.
 */
export function walkFolder(root: string, visit: Visit, options?: WalkOptions): number {
  return Array.from(walkInSteps(root, visit, options)).length;
}

/** As `walkFolder`, a folder at a time. */
export function* walkInSteps(root: string, visit: Visit, options: WalkOptions = {}): Generator<void> {
  const { maxFolders = Number.POSITIVE_INFINITY, withDependencies = false, list = entriesOf } = options;
  const folders = [root];
  for (const folder of folders) {
    const goesDeeper = withDependencies || folder === root || !LIKELY_DEPENDENCIES.test(folder);
    // Not `join`, which would take a third of the walk's time.
    const start = folder.endsWith("/") ? folder : `${folder}/`;
    for (const entry of list(folder)) {
      const path = start + entry.name;
      if (visit(path, entry) === "skip" || !entry.isDirectory() || !goesDeeper || KERNEL_FOLDERS.test(path)) continue;
      if (folders.length < maxFolders && (withDependencies || !DEPENDENCIES.test(entry.name))) folders.push(path);
    }
    yield;
  }
}
