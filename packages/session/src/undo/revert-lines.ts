// For a file that someone has edited since the work that is being taken back: only the work's own lines go.
import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { objectOf } from "../snapshots/copies.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import { isLink } from "../snapshots/manifest.ts";
import { putFile, refuseLinkedParent } from "../snapshots/put-file.ts";
import type { UndoPlan } from "./plan.ts";

/** Resolves to those of `paths` that it wrote. One in which both changed the same lines, or that is no text, stays. */
export async function revertLines(
  paths: readonly string[],
  { target, after, now }: UndoPlan,
  recovery: { id: string; label: string },
  snapshots: GitSnapshots,
): Promise<string[]> {
  const { root = "/" } = snapshots;
  const store = await snapshots.store();
  const ids = [now, after, target];
  const versions = await Promise.all(ids.map((id) => store.filesIn(id, paths)));
  const isPlainFile = (path: string) =>
    versions.every((files) => files.has(path) && !isLink(files.get(path)?.mode ?? 0));
  const wanted = paths.filter((path) => path.startsWith(`${root}/`) && isPlainFile(path));
  if (wanted.length === 0) return [];

  const scratch = await mkdtemp(join(tmpdir(), "pi2-revert-"));
  const written: string[] = [];
  try {
    for (const [side, id] of ids.entries()) await store.extract(id, wanted, join(scratch, String(side)));
    for (const path of wanted) {
      const [present = "", ...others] = ids.map((_, side) => join(scratch, String(side), relative(root, path)));
      const saved = versions[0]?.get(path);
      if (!saved || !(await store.mergeFile(present, ...(others as [string, string])))) continue;
      const object = objectOf(readFileSync(present));
      if (object !== saved.object) {
        await store.recoveries.keep(
          recovery.id,
          recovery.label,
          new Map([[path, saved]]),
          new Map([[path, { ...saved, object }]]),
        );
        const isPut = orNothing(() => {
          refuseLinkedParent(dirname(path));
          if (objectOf(readFileSync(path)) !== saved.object) return false;
          putFile(path, present, saved.mode);
          return true;
        });
        if (!isPut) continue;
      }
      written.push(path);
    }
    return written;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
