import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { shortList } from "@pi2/ai/text";
import { type Copies, objectOfFile } from "../copies.ts";
import { CLOCK_SLACK_MS, statOf } from "../disk.ts";
import { repositoryAt } from "../git.ts";
import type { RestoreFailure } from "../git-snapshots.ts";
import { type Manifest, within } from "../manifest.ts";
import { BlockedPathError, putFile, refuseLinkedParent } from "../put-file.ts";
import { makeFolder } from "../restore.ts";
import type { Stores } from "../scan.ts";
import { View } from "../view.ts";
import { commitsOf } from "./commits.ts";
import { isObjectFile, type RepositoryFiles, readFiles } from "./files.ts";
import { planRepair, type Repair } from "./plan.ts";
import { SavedRepository } from "./refs.ts";
import { planStaging } from "./staging.ts";

const SETTINGS_STAY = "it changed, but undo does not rewrite git's settings";
const WORK_TREE = /^\s*worktree = "?(.+?)"?$/m;

export interface HistoryJob {
  before: Manifest;
  after: Manifest;
  now: Manifest;
  /** What the manifests' names are relative to. */
  project: string;
  /** What the user's commands are relative to. */
  root: string;
  dryRun?: boolean;
  /** If the turn was killed then, `after` is from later. */
  killedAt?: number;
  /** The files that undo takes back. */
  files: readonly string[];
}

/** Brings back what was destroyed in each repository between `before` and `after`. It can be repeated after a kill. */
export async function restoreHistory(job: HistoryJob, stores: Stores, scratch: string) {
  const { copies } = stores;
  const [before, after, now] = [listsIn(job.before, job), listsIn(job.after, job), listsIn(job.now, job)];
  const notices: string[] = [];
  const failures: RestoreFailure[] = [];
  const { own: ofRoot, common: commonOfRoot } = repositoryAt(job.root);
  const placeOf = (folder: string) => {
    // A git folder that lies apart does not know its work tree.
    if (folder === ofRoot) return "";
    const checkout = basename(folder) === ".git" ? dirname(folder) : folder;
    return within(job.root, checkout) ?? checkout;
  };

  for (const [index, [folder, list]] of [...before].entries()) {
    // The user has removed it since.
    if (after.has(folder) && !now.has(folder)) continue;
    const open = (one?: string) => new SavedRepository(readFiles(one, copies), copies);
    const states = { before: open(list), after: open(after.get(folder)), now: open(now.get(folder)) };
    const lostObjects = await lostAmong(states.before.files, states.after.files, folder, job.before.time, copies);
    if (list === after.get(folder) && lostObjects.length === 0) continue;
    const own = join(scratch, `repository-${index}`);
    const commits = commitsOf(folder, states.before, stores, own);
    const isAfterKill = (name: string) =>
      (statOf(join(folder, name))?.ctimeMs ?? 0) > (job.killedAt ?? Number.POSITIVE_INFINITY);
    const repair = await planRepair({ ...states, commits, lostObjects, place: placeOf(folder), placeOf, isAfterKill });
    if (wasMovedBack(folder, states)) repair.writes.set("config", null);
    notices.push(...repair.notices);
    for (const name of settingsChanged(states.before.files, states.after.files).filter(
      (one) => !repair.writes.has(one),
    ))
      failures.push({ path: join(folder, name), reason: SETTINGS_STAY, isObstacle: true });
    const isOfRoot = folder === commonOfRoot;
    const checkout = isOfRoot ? { workTree: job.root, gitFolder: ofRoot } : checkoutOf(folder, states.before);
    const staging =
      checkout &&
      (await planStaging(
        { ...states, ...checkout, folder, commits, repair, isAfterKill, files: job.files },
        copies,
        own,
      ));
    if (staging?.restaged.length)
      notices.push(`Staged again${isOfRoot ? "" : ` in ${placeOf(folder)}`}: ${shortList(staging.restaged)}.`);
    if (job.dryRun) continue;
    if (repair.writes.size > 0) removeEmptied(folder, states.now.files, repair);
    if (repair.writes.size > 0 && !statOf(folder)) {
      const view = await View.open(job.before, [], job.project, stores.git);
      // If this fails, so does the first write, which says why.
      orNothing(() => refuseLinkedParent(folder) ?? makeFolder(folder, view));
    }
    failures.push(...carryOut(repair, folder, states.before.files, copies, join(own, "text")));
    try {
      staging?.carryOut();
    } catch (error) {
      failures.push({ path: staging?.index ?? folder, reason: messageOf(error), isObstacle: true });
    }
  }

  // A snapshot of version 1 does not say which repositories there were.
  const isKnown = Object.values(job.before.roots).every(({ repositories }) => repositories);
  const made = [...after.keys()].filter((folder) => isKnown && !before.has(folder) && now.has(folder));
  for (const folder of made) notices.push(`The turn made a git repository, which stays: ${folder}`);
  return { notices, failures };
}

/** Of a nested repository or a submodule. */
function checkoutOf(folder: string, saved: SavedRepository) {
  const workTree = basename(folder) === ".git" ? ".." : WORK_TREE.exec(saved.text("config"))?.[1];
  return workTree ? { workTree: resolve(folder, workTree), gitFolder: folder } : undefined;
}

/** The settings and hooks that were changed between two snapshots, as the first has them. */
export function changedSettings(before: Manifest, after: Manifest, project: string, copies: Copies) {
  const later = listsIn(after, { project });
  return [...listsIn(before, { project })].flatMap(([folder, list]) => {
    if (list === later.get(folder)) return [];
    const files = readFiles(list, copies);
    return settingsChanged(files, readFiles(later.get(folder), copies)).flatMap((name) => {
      const file = files[name];
      return file ? { path: join(folder, name), file } : [];
    });
  });
}

/** `git mv` of a submodule notes its new place in its config. With the files back in the old one, git would stop there. */
function wasMovedBack(folder: string, { before, now }: Record<"before" | "now", SavedRepository>): boolean {
  const [old, current] = [before.text("config"), now.text("config")];
  const isThere = (config: string) => existsSync(resolve(folder, WORK_TREE.exec(config)?.[1] ?? "", ".git"));
  return old.replace(WORK_TREE, "") === current.replace(WORK_TREE, "") && isThere(old) && !isThere(current);
}

function settingsChanged(before: RepositoryFiles, after: RepositoryFiles): string[] {
  const isSetting = (name: string) => /^(config|hooks\/.+|info\/(exclude|attributes))$/.test(name);
  return Object.keys(before).filter(
    (name) => isSetting(name) && after[name] && after[name].object !== before[name]?.object,
  );
}

function listsIn({ roots }: Manifest, { project }: Pick<HistoryJob, "project">): Map<string, string> {
  return new Map(
    Object.entries(roots).flatMap(([root, { repositories = {} }]) =>
      Object.entries(repositories).map(([name, list]) => [resolve(project, root, name), list] as const),
    ),
  );
}

/** The object files that the turn removed, and those that something has written over. */
async function lostAmong(
  files: RepositoryFiles,
  after: RepositoryFiles,
  folder: string,
  since: number,
  copies: Copies,
) {
  const lost: string[] = [];
  // In reverse, a pack comes before the .idx that announces it.
  for (const name of Object.keys(files).filter(isObjectFile).sort().reverse()) {
    const [path, copy] = [join(folder, name), copies.pathOf(files[name]?.object ?? "")];
    const stats = statOf(path);
    const mayDiffer = stats?.isFile() && stats.ctimeMs >= since - CLOCK_SLACK_MS;
    if (stats ? mayDiffer && (await objectOfFile(path)) !== (await objectOfFile(copy)) : !after[name]) lost.push(name);
  }
  return lost;
}

/** Git stops at an empty object or ref. Of those that the turn made and then emptied, there is no better version. */
function removeEmptied(folder: string, files: RepositoryFiles, { writes }: Repair): void {
  for (const name of Object.keys(files)) {
    const mustHaveContent = /^(objects|refs)\//.test(name) && !/\.(keep|promisor)$/.test(name);
    if (mustHaveContent && !writes.has(name) && statOf(join(folder, name))?.size === 0) rmSync(join(folder, name));
  }
}

function carryOut({ writes }: Repair, folder: string, files: RepositoryFiles, copies: Copies, draft: string) {
  const failures: RestoreFailure[] = [];
  for (const [name, text] of writes) {
    const path = join(folder, name);
    try {
      refuseLinkedParent(dirname(path));
      // Git takes no folder for a repository unless it has these.
      for (const needed of [dirname(path), join(folder, "refs"), join(folder, "objects")])
        mkdirSync(needed, { recursive: true });
      if (text !== null) writeFileSync(draft, text);
      putFile(path, text === null ? copies.pathOf(files[name]?.object ?? "") : draft, files[name]?.mode ?? 0o644);
    } catch (error) {
      failures.push({ path, reason: messageOf(error), isObstacle: error instanceof BlockedPathError });
      // The order matters to the next attempt.
      if (!(error instanceof BlockedPathError)) break;
    }
  }
  return failures;
}
