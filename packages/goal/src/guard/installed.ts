// Finds what was changed by hand among a project's installed packages. A check that passes because of such a change
// fails after the next install, and on every other machine.
import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pacedFlatMap } from "../pacer.ts";
import { readStored, writeStored } from "../stored.ts";
import { digestOf, type InstalledFile, installedFiles } from "./installed/files.ts";
import { installersSince } from "./installed/installers.ts";

/** What one record reads at most. A file that got no digest counts as edited once it has been written. */
const MAX_HASHED_BYTES = 1024 ** 3;
/** Enough of a digest to tell a change. */
const DIGEST_CHARS = 16;

type Entry = [path: string, size: number, mtime: number, ctime: number, links: number, digest: string];

interface InstalledRecord {
  /** When the record was begun, in ms. */
  taken: number;
  files: Entry[];
  /** What the checks themselves write. */
  rewritten: string[];
}

const read = (file: string) => readStored<InstalledRecord>(file, "taken", "files", "rewritten");
const byPath = (record?: InstalledRecord) => new Map(record?.files.map((entry) => [entry[0], entry]));

/** What has been written since an earlier record in `file` is taken for the checks' work, and is never an edit. */
export async function recordInstalled(folder: string, file: string, signal: AbortSignal): Promise<void> {
  // Rounded up, since the times of files have fractions.
  const taken = Date.now() + 1;
  const root = realpathSync(folder);
  const last = read(file);
  const known = byPath(last);
  const installerWrote = last && installersSince(root, last.taken);
  const rewritten = new Set(last?.rewritten);
  let budget = MAX_HASHED_BYTES;
  const files = await pacedFlatMap(await installedFiles(root, signal), (found): Entry[] => {
    signal.throwIfAborted();
    const { path, size, mtime, ctime, links } = found;
    const old = known.get(path);
    const isSame = old?.[1] === size && old[2] === mtime;
    // The first record is taken while the checks run, and may have seen their work already.
    if (last && (!isSame || mtime > last.taken) && !installerWrote?.(found)) rewritten.add(path);
    if (!isSame) budget -= size;
    const digest = isSame ? old[5] : budget < 0 ? "" : digestOf(join(root, path)).slice(0, DIGEST_CHARS);
    return [[path, size, mtime, ctime, links, digest]];
  });
  writeStored(file, { taken, files, rewritten: [...rewritten] } satisfies InstalledRecord);
}

/** For a `file` that is the record of another checkout. Only what the checks write is still known. */
export async function recordInstalledAnew(folder: string, file: string, signal: AbortSignal): Promise<void> {
  const rewritten = read(file)?.rewritten ?? [];
  rmSync(file, { force: true });
  await recordInstalled(folder, file, signal);
  if (rewritten.length > 0) writeStored(file, { ...read(file), rewritten });
}

/** The paths that were edited or added since the record in `file`, other than by a package manager. */
export async function editedInstalled(folder: string, file: string): Promise<string[]> {
  const record = read(file);
  if (!record) return [];
  const root = realpathSync(folder);
  const known = byPath(record);
  const rewritten = new Set(record.rewritten);
  const installerWrote = installersSince(root, record.taken);
  const touched = (await installedFiles(root)).filter((found) => !isUntouched(found, known.get(found.path)));
  const edited = await pacedFlatMap(touched, (found) => {
    const { path, size, isLink } = found;
    const old = known.get(path);
    // A new link adds a package of the workspace. One that takes the place of a package is another matter.
    if (isLink && !old && !known.has(`${path}/package.json`)) return [];
    if (rewritten.has(path) || installerWrote(found)) return [];
    return old?.[1] === size && old[5] && digestOf(join(root, path)).startsWith(old[5]) ? [] : [path];
  });
  return edited.sort();
}

/** A command can set the mtime back, but not the ctime. That also changes when a store's file is linked elsewhere. */
function isUntouched({ size, mtime, ctime, links }: InstalledFile, old: Entry | undefined): boolean {
  return old?.[1] === size && old[2] === mtime && (old[3] === ctime || old[4] !== links);
}
