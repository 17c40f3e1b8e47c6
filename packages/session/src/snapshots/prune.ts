// Drops snapshots: by age in every project, and by size in one.
import { existsSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { contentsOf } from "../folders.ts";
import { Copies } from "./copies.ts";
import { statOf } from "./disk.ts";
import { Git } from "./git.ts";
import { readFiles } from "./history/files.ts";
import { Layout } from "./layout.ts";
import { type RootState, readManifest, writeJson } from "./manifest.ts";
import { lastScan } from "./scan-state.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** A full store is cut to this share of its cap, so that the next turn need not do it again. */
const TARGET_SHARE = 0.8;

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
  const expired = layout.manifests().filter((manifest) => isOlder(manifest, keepDays));
  drop(expired, layout);
  if (existsSync(layout.garbageMark)) await collect(layout, new Git(layout.git, path));
}

const isOlder = (path: string, days: number) => (statOf(path)?.mtimeMs ?? 0) < Date.now() - days * DAY_MS;

function drop(manifests: string[], layout: Layout): void {
  for (const manifest of manifests) {
    rmSync(manifest);
    orNothing(() => rmdirSync(dirname(manifest)));
  }
  if (manifests.length > 0) layout.afterDeleting();
}

interface SizeCap {
  maxBytes: number;
  /** At most this much was stored since the last call. */
  added: number;
  /** Manifests that must stay. */
  needed: readonly string[];
  /** Manifests that go only when no others are left to go. */
  held: readonly string[];
}

/** Call under the lock. Drops the oldest snapshots until the store is within its cap. */
export async function enforceCap(layout: Layout, git: Git, { maxBytes, added, needed, held }: SizeCap): Promise<void> {
  const estimate: number | undefined = orNothing(() => JSON.parse(readFileSync(layout.sizeFile, "utf8")).bytes + added);
  let bytes = estimate !== undefined && estimate <= maxBytes ? estimate : sizeOf(layout.store);
  if (bytes > maxBytes) {
    const oldestFirst = layout
      .manifests()
      .filter((path) => !needed.includes(path))
      .map((path) => ({ path, time: readManifest(path)?.time ?? statOf(path)?.mtimeMs ?? 0 }))
      .sort((a, b) => a.time - b.time)
      .map(({ path }) => path);
    const stages = [
      { queue: oldestFirst.filter((path) => !held.includes(path)), limit: maxBytes * TARGET_SHARE },
      { queue: oldestFirst.filter((path) => held.includes(path)), limit: maxBytes },
    ];
    for (const { queue, limit } of stages) {
      while (bytes > limit && queue.length > 0) {
        // As if each held an equal share, since only collecting tells what one frees.
        drop(queue.splice(0, Math.ceil(queue.length * Math.max(0.1, 1 - limit / bytes))), layout);
        await collect(layout, git);
        bytes = sizeOf(layout.store);
      }
    }
  }
  writeJson(layout.sizeFile, { bytes });
}

/** A file that also has a name outside the folder costs it nothing. */
function sizeOf(folder: string): number {
  const names = new Map<number, number>();
  const visit = (path: string): number => {
    const stats = statOf(path);
    if (!stats) return 0;
    if (stats.isDirectory()) return contentsOf(path).reduce((sum, inner) => sum + visit(inner), 0);
    names.set(stats.ino, (names.get(stats.ino) ?? 0) + 1);
    return names.get(stats.ino) === stats.nlink ? stats.size : 0;
  };
  return visit(folder);
}

// Frees what no snapshot needs. Git's own gc would stop at the large files, which trees list but which are no objects.

async function collect(layout: Layout, git: Git): Promise<void> {
  const copies = new Copies(layout.copies);
  const manifests = layout.manifests().flatMap((path) => readManifest(path) ?? []);
  const states: RootState[] = [
    ...manifests.flatMap(({ roots }) => Object.values(roots)),
    // The next scan takes it that what the last one found is still there.
    ...contentsOf(layout.scans).flatMap((folder) => lastScan(folder)?.state ?? []),
  ];
  const singles = [...manifests.map(({ extras }) => extras), ...states.map(({ apart }) => apart ?? {})];
  const wanted = new Set(singles.flatMap((files) => Object.values(files).flatMap((file) => (file ? file.object : []))));
  for (const { interim = {} } of manifests) for (const { object } of Object.values(interim).flat()) wanted.add(object);
  const starts = [
    ...new Set(states.flatMap(({ tree }) => tree ?? [])),
    ...[...wanted].filter((one) => !copies.has(one)),
  ];
  for (const list of new Set(states.flatMap(({ repositories = {} }) => Object.values(repositories)))) {
    wanted.add(list);
    for (const { object } of Object.values(readFiles(list, copies))) wanted.add(object);
  }

  const input = starts.map((object) => `${object}\n`).join("");
  const rows = input ? await git.text(["rev-list", "--objects", "--missing=print", "--stdin"], { input }) : "";
  const packed: string[] = [];
  for (const [, missing, object = ""] of rows.matchAll(/^(\??)([0-9a-f]{40})/gm)) {
    // A file may be in both places, and the next scan looks for it among the copies.
    wanted.add(object);
    if (!missing) packed.push(`${object}\n`);
  }

  // The copies first, since a new pack takes space before it frees any.
  for (const path of contentsOf(layout.copies)) if (!wanted.has(basename(path))) rmSync(path, { force: true });
  rmSync(layout.sizeFile, { force: true });
  const objects = join(layout.git, "objects");
  const packs = join(objects, "pack");
  mkdirSync(packs, { recursive: true });
  const pack = ["pack-objects", "-q", "--window=0", "--delta-base-offset", join(packs, "pack")];
  const kept = packed.length > 0 ? await git.text(pack, { input: packed.join("") }) : "none";
  const old = [...contentsOf(objects).filter((path) => path !== packs), ...contentsOf(packs)];
  for (const path of old) if (!basename(path).startsWith(`pack-${kept}.`)) rmSync(path, { recursive: true });
  rmSync(layout.garbageMark, { force: true });
}
