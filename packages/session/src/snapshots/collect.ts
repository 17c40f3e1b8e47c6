// Frees what no snapshot needs. Git's own gc would stop at the large files, which trees list but which are no objects.
import { mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { contentsOf } from "../folders.ts";
import { Copies } from "./copies.ts";
import type { Git } from "./git.ts";
import { readFiles } from "./history/files.ts";
import type { Layout } from "./layout.ts";
import { type RootState, readManifest } from "./manifest.ts";
import { lastScan } from "./scan-state.ts";

export async function collect(layout: Layout, git: Git): Promise<void> {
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
