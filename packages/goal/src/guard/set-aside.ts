import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readStored, writeStored } from "../stored.ts";
import { areSame, clearWay, move, statOf, textOf } from "./disk.ts";
import type { Newcomers } from "./newcomers.ts";
import { newAttic } from "./protection.ts";

type Files = Newcomers["shadows"];

/** Runs `action` with `files` out of the tree. The list is written first, so that `putBack` can finish after a kill. */
export async function whileAside<Value>(root: string, folder: string, files: Files, action: () => Promise<Value>) {
  const aside = join(folder, "aside");
  writeStored(join(aside, "list.json"), { files });
  try {
    for (const [index, { path, standIn }] of files.entries()) {
      move(join(root, path), join(aside, String(index)));
      if (standIn !== undefined) writeFileSync(join(root, path), standIn, { flag: "wx" });
    }
    return await action();
  } finally {
    putBack(root, folder);
  }
}

/** Returns whatever is set aside. Anything else that has taken its place is kept among the replaced versions. */
export function putBack(root: string, folder: string): void {
  const aside = join(folder, "aside");
  const files = readStored<{ files: Files }>(join(aside, "list.json"), "files")?.files;
  if (!files) return;
  const evict = (path: string) => move(join(root, path), join(newAttic(folder), path));
  for (const [index, { path, standIn }] of files.entries()) {
    const [kept, target] = [join(aside, String(index)), join(root, path)];
    if (!statOf(kept)) continue;
    clearWay(root, path, evict);
    if (statOf(target) && textOf(target) !== standIn && !areSame(kept, target)) evict(path);
    move(kept, target);
  }
  rmSync(aside, { recursive: true });
}
