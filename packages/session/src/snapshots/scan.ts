import { linkSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { randomId } from "../names.ts";
import { REASONS, withinAllowance } from "./allowance.ts";
import { type Copies, LARGE_BYTES, saveFile } from "./copies.ts";
import {
  type CachedStat,
  cachedStatUnder,
  entriesOf,
  folderModesUnder,
  foldersAbove,
  identityOf,
  inodeOf,
  placesTest,
  stampOf,
  statOf,
} from "./disk.ts";
import { type Git, repositoryAt } from "./git.ts";
import type { SnapshotLimits } from "./git-snapshots.ts";
import { type HistorySaver, historySaver } from "./history/save.ts";
import { type RootState, type SavedFile, table } from "./manifest.ts";
import { foldersOf, updatedModes } from "./modes.ts";
import { RootIndex } from "./root-index.ts";
import { keepScan, type Scan } from "./scan-state.ts";
import { seed } from "./seed.ts";
import { walk } from "./walk.ts";

export interface Root {
  path: string;
  /** Where its index and its last scan are kept. */
  folder: string;
  limits: SnapshotLimits;
  excluded: string[];
  /** What has proved too large, with its stamp. This process does not walk it again until that changes. */
  tooLarge: Map<string, string>;
}

export interface Stores {
  git: Git;
  copies: Copies;
}

export interface Scanned {
  state: RootState;
  /** What could not be saved, and why. The empty path is the root itself. */
  gaps: [string, string][];
  /** At most this much went into git objects. */
  bytes: number;
}

const RECENT_MS = 1100;
/** Paths that git refuses to put in an index. */
const NOT_FOR_GIT = /(^|\/)\.git(\/|$)/i;

/** Saves a root's files and repositories, reading only what has changed since `last`. */
export async function scanRoot(root: Root, stores: Stores, last: Scan | undefined): Promise<Scanned> {
  const began = Date.now();
  const look = cachedStatUnder(root.path);
  const folderMode = folderModesUnder(root.path);
  const history = historySaver(root, stores.copies, last?.state.repositories);
  const { name, index, seeded, doubted, seededModes } = await openIndex(root, stores, last, history);
  const knownFolders = last?.allFolders ?? [...foldersOf(last ? await index.paths() : seeded)];
  const listing = Promise.all([index.stale(), index.others(), history.saveOwn()]);
  // While git is at work, this costs no time.
  for (const path of knownFolders) folderMode(path);
  const [{ touched, gone }, others] = await listing;

  const recent = last?.recent ?? [];
  const unsure = [...doubted, ...recent.flatMap(([path, was]) => (was && was === identityOf(look(path)) ? [] : path))];
  const isGone = new Set(gone);
  const changed = [...new Set([...touched, ...unsure])].filter((path) => !isGone.has(path));
  const isSkipped = placesTest([...root.excluded, ...stillTooLarge(root)]);
  const found = await walk([...others, ...unlistedFolders(root, gone, changed, look)], {
    root: root.path,
    skips: isSkipped,
    maxFiles: root.limits.newFiles,
  });

  const earlier = (last?.folders ?? []).filter((path) => gone.length === 0 || look(path)?.isDirectory());
  const folders = [...new Set([...earlier, ...found.folders])];
  const dotGits = ["", ...folders.map((path) => `${path}/`)].map((prefix) => `${prefix}.git`).filter(look);
  const gitFolders = dotGits.filter((path) => look(path)?.isDirectory());
  const checkouts = dotGits.map((path) => path.slice(0, -".git".length));
  const search = { root: root.path, checkouts, caches: found.caches, known: last?.indexes ?? [] };
  const tracked = await trackedAmongCaches(search, stores.git);

  const candidates = [
    ...new Set([...[...changed, ...tracked.files].filter((path) => !isSkipped(path)), ...found.files]),
  ];
  const { allowed, tooLarge, noSpace, unreadable } = await withinAllowance(candidates, {
    root: root.path,
    store: stores.copies.folder,
    limits: root.limits,
    look,
    async savedBytes() {
      const isStale = new Set([...gone, ...changed, ...seeded]);
      const unchanged = (await index.paths()).filter((path) => !isStale.has(path));
      return unchanged.reduce((sum, path) => sum + (statOf(`${root.path}/${path}`)?.size ?? 0), 0);
    },
  });
  for (const path of [...tooLarge, ...found.crowded]) root.tooLarge.set(path, stampOf(join(root.path, path)));

  const isApart = (path: string) => NOT_FOR_GIT.test(path) || (/\.gitmodules$/i.test(path) && !look(path)?.isFile());
  const indexed = new Set(allowed.filter((path) => !isApart(path)));
  const dropped = [...gone, ...unsure, ...touched.filter((path) => !indexed.has(path))];
  await index.remove(dropped);
  const bytes = await saveFiles([...indexed], { root: root.path, index, copies: stores.copies, look });
  const unchanged = indexed.size + dropped.length === 0 && last?.state.tree;

  const [tree, apart] = await Promise.all([
    unchanged || index.writeTree(),
    saveApart([...allowed.filter(isApart), ...dotGits], root.path, stores.copies),
    history.saveNested(gitFolders),
  ]);

  const gaps = [
    ...withReason([...root.tooLarge.keys()], REASONS.size),
    ...withReason(noSpace, REASONS.space),
    ...withReason([...unreadable, ...found.unreadable, ...index.shut], REASONS.access),
  ];
  const emptyFolders = found.emptyFolders.filter((path) => !isMountPoint(path));
  const allFolders = new Set([...knownFolders, ...folders, ...foldersOf(indexed), ...gitFolders]);
  const state: RootState = {
    tree,
    ...updatedModes(
      last?.state ?? seededModes,
      { dropped, examined: [...indexed], folders: allFolders, folderMode },
      look,
    ),
    unsaved: stamped(root, gaps, found.caches),
    caches: Object.fromEntries(found.caches.map((path) => [path, inodeOf(look(path))])),
    apart,
    emptyFolders: table(Object.fromEntries(emptyFolders.map((path) => [path, (look(path)?.mode ?? 0) & 0o7777]))),
    repositories: history.saved,
  };
  const isOutOfSight = placesTest([...found.unreadable, ...index.shut]);
  const mayBeFolder = (path: string) =>
    folderMode(path) === undefined ? isOutOfSight(path) : folderMode(path) !== false;
  const examined = [...new Set([...recent.map(([path]) => path), ...indexed])];
  const stillRecent = examined.filter((path) => (look(path)?.ctimeMs ?? 0) >= began - RECENT_MS);
  keepScan(root.folder, {
    index: name,
    state,
    recent: stillRecent.map((path) => [path, identityOf(look(path), began)]),
    folders,
    allFolders: [...allFolders].filter(mayBeFolder),
    indexes: tracked.indexes,
  });
  return { state, gaps: [...gaps, ...history.gaps], bytes };
}

/** Goes on from the last index; else from the user's; else from nothing. */
async function openIndex(root: Root, { git: store, copies }: Stores, last: Scan | undefined, history: HistorySaver) {
  const name = `index-${randomId()}`;
  const file = join(root.folder, name);
  const git = store.with({ workTree: root.path, index: file });
  mkdirSync(root.folder, { recursive: true });
  const opened = { name, index: new RootIndex(git), seeded: [], doubted: [], seededModes: undefined };
  if (last) {
    // Git replaces an index and never writes into it, so a link is as good as a copy.
    linkSync(join(root.folder, last.index), file);
    return opened;
  }
  try {
    const sources = { root: root.path, repository: repositoryAt(root.path), files: history.saveOwn(), copies };
    return { ...opened, ...(await seed(git, file, sources, placesTest(root.excluded))) };
  } catch {
    // No repository, or one in a form that we cannot borrow from.
    rmSync(file, { force: true });
    return opened;
  }
}

function stillTooLarge({ path: root, tooLarge }: Root): string[] {
  for (const [path, stamp] of tooLarge) if (stamp !== stampOf(join(root, path))) tooLarge.delete(path);
  return [...tooLarge.keys()];
}

/** The index hid these from git's list: folders that have taken a file's name, and those that were just emptied. */
function unlistedFolders({ path: root }: Root, gone: string[], changed: string[], look: CachedStat): string[] {
  const isFolder = (path: string) => [path, ...foldersAbove(path)].every((part) => look(part)?.isDirectory());
  const parents = [...new Set(gone.flatMap((path) => [...foldersAbove(path)]))];
  const emptied = parents.filter((path) => isFolder(path) && entriesOf(`${root}/${path}`)?.length === 0);
  return [...[...gone, ...changed].filter(isFolder), ...emptied].map((path) => `${path}/`);
}

/** Resolves to the size of those that became git objects. */
async function saveFiles(paths: string[], to: { root: string; index: RootIndex; copies: Copies; look: CachedStat }) {
  const { root, index, copies, look } = to;
  const sizeOf = (path: string) => look(path)?.size ?? 0;
  const small = paths.filter((path) => sizeOf(path) < LARGE_BYTES);
  const large = paths.filter((path) => sizeOf(path) >= LARGE_BYTES);
  const bytes = small.reduce((sum, path) => sum + sizeOf(path), 0);
  await index.save(small, bytes);
  const objects = await index.describe(large);
  for (const path of large) {
    const object = objects.get(path);
    if (!object || copies.has(object)) continue;
    const file = `${root}/${path}`;
    const ifUnchanged = () => (identityOf(statOf(file)) === identityOf(look(path)) ? object : undefined);
    const saved = await copies.save(file, sizeOf(path), ifUnchanged);
    if (saved !== object) await index.set(path, saved, ((look(path)?.mode ?? 0) & 0o100) !== 0);
  }
  return bytes;
}

async function saveApart(paths: string[], root: string, copies: Copies): Promise<Record<string, SavedFile>> {
  const saved = table<SavedFile>();
  for (const path of paths) {
    const file = await saveFile(`${root}/${path}`, copies);
    if (file) saved[path] = file;
  }
  return saved;
}

const withReason = (paths: string[], reason: string) => paths.map((path): [string, string] => [path, reason]);

/** The sandbox makes this folder for as long as it runs. */
const isMountPoint = (path: string) => path === ".pi2";

function stamped({ path: root, excluded }: Root, gaps: Scanned["gaps"], caches: string[]): RootState["unsaved"] {
  const unsaved = table<string>();
  for (const [path] of gaps) unsaved[path] = stampOf(join(root, path));
  // Caches and our own files change all the time, which is nothing to tell the user about.
  for (const path of [...caches, ...excluded]) unsaved[path] = "";
  return unsaved;
}

interface Search {
  root: string;
  /** The folders that have a `.git`, each with its last slash. */
  checkouts: readonly string[];
  caches: readonly string[];
  /** The `indexes` of the last search. What it found is in our own index by now. */
  known: readonly string[];
}

/** The files that look like caches, but that one of the user's repositories tracks. */
async function trackedAmongCaches({ root, checkouts, caches, known }: Search, git: Git) {
  const isInCache = placesTest(caches);
  const began = Date.now();
  const files: string[] = [];
  const indexes: string[] = [];
  for (const prefix of checkouts) {
    const workTree = join(root, prefix);
    const index = join(repositoryAt(workTree).own, "index");
    const identity = identityOf(statOf(index), began);
    if (identity) indexes.push(identity);
    if (known.includes(identity)) continue;
    const inside = caches.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
    const listed = await git
      .with({ workTree, index })
      .listAbout(["ls-files", "-z"], inside)
      .catch(() => []);
    for (const path of listed) if (isInCache(prefix + path)) files.push(prefix + path);
  }
  return { files, indexes };
}
