// A file is restored by replacing it, which parts it from its other names.
import { linkSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { objectOfFile } from "./copies.ts";
import { raw, statOf } from "./disk.ts";
import type { SavedFile } from "./manifest.ts";
import { draftOf, whileWritable } from "./put-file.ts";

/** The names of each file that has several, given the inode of each name. */
export function linkGroups(inodes: Record<string, number> = {}): string[][] {
  const groups = new Map<number, string[]>();
  for (const [path, inode] of Object.entries(inodes)) {
    const group = groups.get(inode) ?? [];
    groups.set(inode, group);
    group.push(path);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** Makes the `restored` ones among `names` one file again, with any other that is still as it was saved. */
export async function linkAgain(names: string[], restored: ReadonlyMap<string, SavedFile>): Promise<void> {
  const own = names.filter((path) => restored.has(path));
  const [first = ""] = own;
  const saved = restored.get(first);
  if (!saved) return;
  let source = first;
  for (const path of names.filter((name) => !restored.has(name))) {
    const isSame = statOf(path)?.mode === statOf(first)?.mode && (await objectOfFile(path)) === saved.object;
    if (isSame) source = path;
  }
  for (const path of own) {
    if (path === source || restored.get(path)?.object !== saved.object) continue;
    whileWritable(dirname(path), () => {
      try {
        linkSync(raw(source), draftOf(path));
        renameSync(draftOf(path), raw(path));
      } finally {
        rmSync(draftOf(path), { force: true });
      }
    });
  }
}
