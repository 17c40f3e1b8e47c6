import { existsSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../attempt.ts";
import { contentsOf } from "../folders.ts";
import { statOf } from "./disk.ts";
import { Git } from "./git.ts";
import { Layout } from "./layout.ts";
import { readManifest } from "./manifest.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

/** Once a day, in every project: drops the snapshots older than `keepDays`, and frees what none of the rest needs. */
export async function pruneIfDue(folder: string, keepDays: number, path: string | undefined): Promise<void> {
  const stamp = join(folder, "pruned");
  if (!isOlder(stamp, 1)) return;
  writeFileSync(stamp, "");
  for (const store of contentsOf(folder)) {
    const layout = new Layout(store);
    // A store that is damaged, or of a newer format, must not keep the others from being pruned.
    if (existsSync(layout.git)) await layout.locked(() => prune(layout, keepDays, path)).catch(() => {});
  }
}

async function prune(layout: Layout, keepDays: number, path: string | undefined): Promise<void> {
  const expired = manifestsIn(layout).filter((manifest) => isOlder(manifest, keepDays));
  for (const manifest of expired) {
    rmSync(manifest);
    attempt(() => rmdirSync(dirname(manifest)));
  }
  if (expired.length > 0) layout.afterDeleting();
  if (existsSync(layout.garbageMark)) await collect(layout, new Git(layout.git, path));
}

const manifestsIn = (layout: Layout) => contentsOf(layout.owners).flatMap(contentsOf);
const isOlder = (path: string, days: number) => (statOf(path)?.mtimeMs ?? 0) < Date.now() - days * DAY_MS;

/** Taking a snapshot writes no refs; they are made here, for as long as git needs them to tell what to keep. */
async function collect(layout: Layout, git: Git): Promise<void> {
  const wanted = manifestsIn(layout).flatMap((path) => {
    const { roots = {}, extras = {} } = readManifest(path) ?? {};
    const trees = Object.values(roots).flatMap(({ tree }) => tree ?? []);
    return [...trees, ...Object.values(extras).flatMap((file) => (file ? file.object : []))];
  });
  // An index may name objects that are about to go. The next snapshot makes a new one.
  rmSync(layout.scans, { recursive: true, force: true });
  const refs = join(layout.git, "packed-refs");
  writeFileSync(refs, [...new Set(wanted)].map((object) => `${object} refs/kept/${object}\n`).join(""));
  await git.run(["repack", "-adqn", "--window=0", "--no-write-bitmap-index"]);
  await git.run(["prune", "--expire=now"]);
  rmSync(refs);
  rmSync(layout.garbageMark);
}
