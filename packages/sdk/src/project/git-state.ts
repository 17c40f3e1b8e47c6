// Read from git's files. Running git would delay the first request, and could run programs that the repository names.
import { existsSync, lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { bytesOf, textOf } from "./read.ts";

export interface GitState {
  /** Absent if HEAD is detached. */
  branch?: string;
  /** What is in progress. */
  operation?: string;
  /** Tracked files that differ from the index, and those that only have another time. Absent if that is not known. */
  unstaged?: { changed: string[]; touched: string[] };
}

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
};
/** More than an entry of the index takes on average, so that a large index is not even read. */
const ENTRY_BYTES = 200;
const [ASSUMED_UNCHANGED, EXTENDED, STAGE, NAME_LENGTH] = [0x8000, 0x4000, 0x3000, 0xfff];
const SKIP_WORKTREE = 0x4000;
const SUBMODULE = 0o160000;

/** Looks for changes only if the repository has at most `maxFiles`. */
export function gitState(root: string, maxFiles: number): GitState | undefined {
  const linked = /^gitdir: (.+)/.exec(textOf(join(root, ".git")))?.[1];
  const folder = resolve(root, linked?.trim() ?? ".git");
  const [head, branch] = /^ref: refs\/heads\/(.+)|^[\da-f]{40}/.exec(textOf(join(folder, "HEAD"))) ?? [];
  // With reftables, HEAD is only a placeholder.
  if (!head || branch === ".invalid") return undefined;
  const operation = Object.entries(OPERATIONS).find(([name]) => existsSync(join(folder, name)))?.[1];
  const index = bytesOf(join(folder, "index"), maxFiles * ENTRY_BYTES);
  return { branch, operation, unstaged: index && orNothing(() => compare(index, root, maxFiles)) };
}

/** As gitformat-index(5) lays it out. Nothing for version 4, a split index or SHA-256, whose names do not fit this. */
function compare(index: Buffer, root: string, maxFiles: number): GitState["unstaged"] {
  const [version, count] = [index.readUInt32BE(4), index.readUInt32BE(8)];
  if ((version !== 2 && version !== 3) || count > maxFiles) return undefined;
  const [changed, touched] = [new Set<string>(), new Set<string>()];
  let at = 12;
  for (let entry = 0; entry < count; entry++) {
    const flags = index.readUInt16BE(at + 60);
    const start = at + (flags & EXTENDED ? 64 : 62);
    const end = index.indexOf(0, start);
    if (end <= start || end - start !== (flags & NAME_LENGTH)) return undefined;
    const name = index.toString("utf8", start, end);
    const isSkipped = flags & ASSUMED_UNCHANGED || (flags & EXTENDED && index.readUInt16BE(at + 62) & SKIP_WORKTREE);
    if (!isSkipped && index.readUInt32BE(at + 24) !== SUBMODULE) {
      const stats = lstatSync(`${root}/${name}`, { throwIfNoEntry: false });
      const [size, seconds, nanoseconds] = [
        index.readUInt32BE(at + 36),
        index.readUInt32BE(at + 8),
        index.readUInt32BE(at + 12),
      ];
      // Git writes a size of 0 where it is not sure itself.
      if (!stats || flags & STAGE || (size > 0 && stats.size % 2 ** 32 !== size)) changed.add(name);
      else if (
        stats.size !== size ||
        Math.abs(stats.mtimeMs - seconds * 1000 - nanoseconds / 1e6) > (nanoseconds ? 0.01 : 1000)
      )
        touched.add(name);
    }
    at += (end - at + 8) & ~7;
  }
  return index.toString("latin1", at, at + 4) === "link" ? undefined : { changed: [...changed], touched: [...touched] };
}
