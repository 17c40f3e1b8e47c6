import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { CLOCK_SLACK_MS, raw, statOf } from "./disk.ts";
import type { RestoreFailure } from "./git-snapshots.ts";
import { linkAgain } from "./hard-links.ts";
import type { Move } from "./moved-caches.ts";
import { BlockedPathError, draftOf, putFile, refuseLinkedParent, whileWritable } from "./put-file.ts";
import type { Stores } from "./scan.ts";
import type { View } from "./view.ts";

/** How many files are unpacked at a time, which bounds the space that they take twice. */
const BATCH = 500;

export interface Restoration {
  view: View;
  paths: readonly string[];
  /** Files that need nothing more, but beside which a killed attempt may have left something. */
  settled?: readonly string[];
  /** Empty folders, to be as the view has them. */
  folders?: readonly string[];
  /** Folders that are there, and get the permissions that the view has for them. */
  chmods?: readonly string[];
  moves?: readonly Move[];
  /** When the present files were saved. One that was written since has no copy. */
  savedAt?: number;
  /** Where a file goes, if not to its own path. */
  placeOf?(path: string): string;
}

/** Git only unpacks the contents into `scratch`; putting them in place, exactly and safely, is done here. */
export async function restoreFiles(job: Restoration, stores: Stores, scratch: string): Promise<RestoreFailure[]> {
  const { view, paths, settled = [], folders = [], savedAt = Number.POSITIVE_INFINITY, placeOf = (path) => path } = job;
  const failures: RestoreFailure[] = [];
  const change = (path: string, work: () => void) => {
    try {
      refuseLinkedParent(dirname(path));
      const stats = statOf(path);
      if (stats?.isFile() && Math.floor(Math.min(stats.mtimeMs, stats.ctimeMs)) > savedAt)
        throw new BlockedPathError("it is being written");
      work();
    } catch (error) {
      failures.push({ path, reason: messageOf(error), isObstacle: error instanceof BlockedPathError });
    }
  };

  for (const path of [...paths.map(placeOf), ...settled]) {
    const draft = draftOf(path);
    orNothing(() => fs.lstatSync(draft, { throwIfNoEntry: false }) && fs.unlinkSync(draft));
  }
  // Before any file is back in a folder that should not be open to others.
  for (const folder of job.chmods ?? []) {
    const mode = view.folderMode(folder);
    if (mode !== undefined && statOf(folder)?.isDirectory()) change(folder, () => fs.chmodSync(raw(folder), mode));
  }
  // Removals first: they make room, and a file may stand where a folder has to come back.
  for (const path of paths) {
    if (view.at(path) === undefined) failures.push({ path, reason: "no copy of it was saved", isObstacle: true });
    if (view.at(path) === null) change(path, () => remove(path, view));
  }
  for (const { from, to } of job.moves ?? []) {
    change(to, () => {
      refuseLinkedParent(dirname(from));
      makeFolder(dirname(to), view);
      fs.renameSync(raw(from), raw(to));
      removeNewFolders(dirname(from), view);
    });
  }
  for (const folder of new Set([...folders, ...settled.filter((path) => view.at(path) === null).map(dirname)]))
    orNothing(() => refuseLinkedParent(folder) ?? removeNewFolders(folder, view));

  const files = paths.flatMap((path) => {
    const file = view.at(path);
    return file ? { path: placeOf(path), ...file } : [];
  });
  for (let at = 0; at < files.length; at += BATCH) {
    const batch = files.slice(at, at + BATCH);
    const contentOf = await unpack(batch, stores, join(scratch, "unpacked")).catch((error: unknown) => () => {
      throw error;
    });
    for (const { path, object, mode } of batch) {
      change(path, () => {
        makeFolder(dirname(path), view);
        putFile(path, contentOf(object), mode);
      });
    }
  }
  const missed = new Set(failures.map(({ path }) => path));
  const restored = new Map(files.filter(({ path }) => !missed.has(path)).map((file) => [file.path, file]));
  // Where a link cannot be made, the copy stays.
  for (const names of view.hardLinks()) await linkAgain(names, restored).catch(() => {});
  for (const folder of folders)
    if (view.hasFolder(folder) && !statOf(folder)) change(folder, () => makeFolder(folder, view));
  return failures;
}

/** Resolves to where each content can be read. */
async function unpack(files: { object: string }[], { git, copies }: Stores, folder: string) {
  const packed = new Set(files.map(({ object }) => object).filter((object) => !copies.has(object)));
  if (packed.size > 0) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder);
    const unpacking = git.with({ workTree: folder, index: join(folder, "index") });
    const entries = [...packed].map((object) => `100644 ${object}\t${object}`);
    await unpacking.update(["--index-info"], entries);
    await unpacking.run(["checkout-index", "--all"]);
    // A copy starts with the permissions of its source, and must never be open to more people than the original.
    for (const object of packed) fs.chmodSync(join(folder, object), 0o600);
  }
  return (object: string) => (packed.has(object) ? join(folder, object) : copies.pathOf(object));
}

function remove(path: string, view: View): void {
  if (statOf(path)?.isDirectory() === false) whileWritable(dirname(path), () => fs.unlinkSync(raw(path)));
  removeNewFolders(dirname(path), view);
}

/** Removes the folder and those above it, for as long as they are empty and the snapshot lacks them. */
function removeNewFolders(folder: string, view: View): void {
  // Where the snapshot cannot tell, age does.
  const wasThere = view.hasFolder(folder) ?? (statOf(folder)?.birthtimeMs ?? 0) < view.time - CLOCK_SLACK_MS;
  if (wasThere) return;
  orNothing(() => whileWritable(dirname(folder), () => fs.rmdirSync(raw(folder))));
  if (!statOf(folder)) removeNewFolders(dirname(folder), view);
}

export function makeFolder(path: string, view: View): void {
  if (statOf(path)) return;
  makeFolder(dirname(path), view);
  const mode = view.folderMode(path);
  whileWritable(dirname(path), () => fs.mkdirSync(raw(path), { mode }));
  // Its owner must be able to enter it, or the files could not go in.
  if (mode !== undefined) fs.chmodSync(raw(path), mode | 0o500);
}
