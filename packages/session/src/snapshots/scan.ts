import { linkSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../attempt.ts";
import { contentsOf } from "../folders.ts";
import { randomId } from "../names.ts";
import { bulkOf } from "./bulk.ts";
import { canSave, foldersAbove, type Look, lookUnder, stampOf } from "./disk.ts";
import type { Git } from "./git.ts";
import type { SnapshotLimits } from "./git-snapshots.ts";
import { type RootState, table, writeJson } from "./manifest.ts";
import { updatedModes } from "./modes.ts";
import { RootIndex } from "./root-index.ts";
import { repositoryAt, seed } from "./seed.ts";

export interface Root {
  path: string;
  /** Where its index and its last scan are kept. */
  folder: string;
  limits: SnapshotLimits;
  excluded: string[];
  /** What has proved too large, and is not walked again by this process. The empty path is the root itself. */
  bulk: string[];
}

/** What one scan leaves for the next. It names its index, so that a crash cannot part the two. */
interface Scan {
  index: string;
  state: RootState;
  /** Git compares times to the second, so it could miss a further change to these. */
  recent: string[];
}

const SCAN_FILE = "scan.json";
const RECENT_MS = 1100;

export const lastScan = (folder: string): Scan | undefined =>
  attempt(() => JSON.parse(readFileSync(join(folder, SCAN_FILE), "utf8")));

/** Saves a root's files, reading only those that changed since `last`. Undefined if the root is too large. */
export async function scanRoot(root: Root, store: Git, last: Scan | undefined) {
  const since = Date.now() - RECENT_MS;
  const look = lookUnder(root.path);
  const { name, index, seeded, doubted } = await openIndex(root, store, last, look);
  const savable = (path: string, stats = look(path)) =>
    stats !== undefined &&
    !isUnder(root.excluded, path) &&
    canSave(join(root.path, path), stats, root.limits.fileBytes);

  let [{ touched, gone }, others] = await Promise.all([index.stale(), index.others()]);
  const unsure = [...doubted, ...(last?.recent ?? [])];
  const dropped = [...gone, ...unsure, ...touched.filter((path) => !savable(path))];
  await index.remove(dropped);
  // An entry hides a folder that has taken its name.
  if (dropped.some((path) => look(path)?.isDirectory())) others = await index.others();

  const fresh = withoutBulk(root, await index.enterRepositories(others), look);
  if (root.bulk.includes("")) return undefined;
  const isGone = new Set(gone);
  const candidates = [...new Set([...[...touched, ...unsure].filter((path) => !isGone.has(path)), ...fresh])];
  const saved = new Set(candidates.filter((path) => savable(path)));
  const refused = candidates.filter(
    (path) => !saved.has(path) && look(path)?.isFile() && !isUnder(root.excluded, path),
  );
  await index.save([...saved]);
  const unchanged = saved.size + dropped.length === 0 && last?.state.tree;
  const [tree, ignored] = await Promise.all([unchanged || index.writeTree(), index.ignored()]);
  refused.push(...index.shut);

  const isDropped = new Set(dropped);
  const examined = [...seeded.filter((path) => !isDropped.has(path)), ...saved];
  const unsaved = stamped(root, [...ignored, ...refused, ...root.bulk]);
  const state: RootState = { tree, ...updatedModes(last?.state, dropped, examined, look), unsaved };
  keep(root.folder, { index: name, state, recent: examined.filter((path) => (look(path)?.ctimeMs ?? 0) >= since) });
  return { state, refused };
}

/** Goes on from the last index; else from the user's; else from nothing. */
async function openIndex(root: Root, store: Git, last: Scan | undefined, look: Look) {
  const name = `index-${randomId()}`;
  const file = join(root.folder, name);
  const git = store.with({ workTree: root.path, index: file });
  const repository = repositoryAt(root.path);
  mkdirSync(root.folder, { recursive: true });
  let entries = { seeded: [] as string[], doubted: [] as string[] };
  if (last) {
    // Git replaces an index and never writes into it, so a link is as good as a copy.
    linkSync(join(root.folder, last.index), file);
  } else {
    const sizeOf = (path: string) => (isUnder(root.excluded, path) ? undefined : look(path)?.size);
    try {
      entries = await seed(git, file, repository, sizeOf, root.limits.fileBytes);
    } catch {
      // No repository, or one in a form that we cannot borrow from.
      rmSync(file, { force: true });
    }
  }
  return { name, index: new RootIndex(git, repository, [...root.excluded, ...root.bulk]), ...entries };
}

function withoutBulk({ bulk, limits }: Root, paths: string[], look: Look): string[] {
  const bytes = (path: string, size = look(path)?.size ?? 0) => (size > limits.fileBytes ? 0 : size);
  const without = (places: string[], all: string[]) => {
    bulk.push(...places);
    return places.includes("") ? [] : all.filter((path) => !isUnder(places, path));
  };
  // By number first, so that a million files need not be looked at.
  const fewer = without(
    bulkOf(paths, () => 1, limits.newFiles),
    paths,
  );
  return without(bulkOf(fewer, bytes, limits.newBytes), fewer);
}

function stamped({ path: root, excluded }: Root, paths: string[]): RootState["unsaved"] {
  const unsaved = table<string>();
  for (const path of paths) unsaved[path] = stampOf(join(root, path));
  // Our own files change all the time, which is nothing to tell the user about.
  for (const path of excluded) {
    for (const folder of foldersAbove(path)) if (folder in unsaved) unsaved[folder] = "";
    unsaved[path] = "";
  }
  return unsaved;
}

function keep(folder: string, scan: Scan): void {
  writeJson(join(folder, SCAN_FILE), scan);
  const wanted = [SCAN_FILE, scan.index].map((name) => join(folder, name));
  for (const path of contentsOf(folder)) if (!wanted.includes(path)) rmSync(path, { force: true });
}

const isUnder = (places: string[], path: string) =>
  places.some((place) => path === place || path.startsWith(`${place}/`));
