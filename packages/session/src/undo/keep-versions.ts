// What an undo sets aside for `recover`, before it touches a file.
import { textOf } from "@pi2/ai";
import { shortList } from "@pi2/ai/text";
import { oneLine } from "../digest.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import type { InterimVersion, SavedFile } from "../snapshots/manifest.ts";
import { SnapshotGone, type SnapshotStore } from "../snapshots/snapshot-store.ts";
import { pathsOf, type UndoPlan, withDatabase } from "./plan.ts";
import { loggedPath } from "./records.ts";
import type { Reversal } from "./results.ts";
import type { LoggedTurn } from "./turns.ts";

type Version = [path: string, InterimVersion];

/** Keeps what is about to be replaced, all as it was before the turn, and what files held in between. */
export async function keepVersions(plan: UndoPlan, id: string, turn: LoggedTurn, snapshots: GitSnapshots) {
  const store = await snapshots.store();
  const prompt = oneLine(textOf(turn.prompt)).slice(0, 80);
  const [taken, left] = [pathsOf(plan.files), pathsOf(plan.leftAlone)];
  const replacing = await store.filesIn(plan.target, taken);
  const removed = await store.recoveries.keep(
    id,
    `Removed by the undo of: ${prompt}`,
    await store.filesIn(plan.now, taken),
    replacing,
  );

  const earlier = await store.filesIn(plan.target, [...taken, ...left, ...plan.carried].flatMap(withDatabase), {
    first: true,
  });
  const settings = turn.ranCommands ? store.changedSettings(plan.target, plan.after) : [];
  for (const { path, file } of settings) earlier.set(path, file);
  await store.recoveries.keep(`${id}-before`, `As they were before: ${prompt}`, earlier);
  const isMissed = ([path, { object }]: [string, SavedFile]) =>
    replacing.has(path) && replacing.get(path)?.object !== object;
  const isNeeded = settings.length > 0 || left.some((path) => earlier.has(path)) || [...earlier].some(isMissed);

  const versions = await interimVersions(turn, store);
  const present = await store.filesIn(plan.now, [...new Set(versions.map(([path]) => path))]);
  const gone = versions.filter(([path, { object }]) => present.get(path)?.object !== object);
  await store.recoveries.keep(`${id}-during`, `As they were during: ${prompt}`, numbered(gone));
  const users = gone.filter(([, { byUser }]) => byUser);
  const comesBack = ([path, { object }]: Version) => replacing.get(path)?.object === object;
  const edits = [...new Set(users.filter(comesBack).map(([path]) => path))];
  // A command's temporary files come and go like this too, but are not there before the turn.
  const overwritten = gone.filter((version) => version[1].midCall && replacing.has(version[0]) && !comesBack(version));
  const doubtful = [...new Set(overwritten.map(([path]) => loggedPath(snapshots, path)))];
  const hint = `These changed more than once while a command ran: ${shortList(doubtful)}. If you edited them: pi2 recover ${id}-during -o FOLDER`;

  /** `restored` are the files that undo then really wrote. */
  return (restored: readonly string[]): Pick<Reversal, "kept" | "notices"> => {
    const isRestored = new Set(restored);
    const back = edits.filter((path) => isRestored.has(path)).map((path) => loggedPath(snapshots, path));
    const isAllBack = users.every((version) => comesBack(version) && isRestored.has(version[0]));
    return {
      kept: {
        removed: removed ? id : undefined,
        earlier: isNeeded ? `${id}-before` : undefined,
        during: isAllBack ? undefined : `${id}-during`,
      },
      notices: [
        ...(back.length > 0 ? [`These are back as you left them during the turn: ${shortList(back)}.`] : []),
        ...(doubtful.length > 0 ? [hint] : []),
      ],
    };
  };
}

/** Oldest first. In a span, what changed between two of its turns may be the user's too. */
async function interimVersions({ before: start, inside }: LoggedTurn, store: SnapshotStore): Promise<Version[]> {
  if (!inside) return start ? store.interim(start).list() : [];
  const usersIn = async (snapshot: string, paths: string[]) =>
    Array.from(
      await store.filesIn(snapshot, paths, { first: true }),
      ([path, file]): Version => [path, { ...file, byUser: true }],
    );
  let versions: Version[] = [];
  let previous = start;
  for (const { before, after, foreign } of inside) {
    if (!before) continue;
    try {
      const between = previous ? await store.changes(previous, before).catch(() => []) : [];
      versions = versions.concat(await usersIn(before, pathsOf(between)), store.interim(before).list());
      if (after) versions = versions.concat(await usersIn(after, foreign));
    } catch (error) {
      if (!(error instanceof SnapshotGone)) throw error;
    }
    previous = after;
  }
  return versions;
}

/** Names each version as `cp --backup=numbered` would. */
function numbered(versions: Version[]): Map<string, SavedFile> {
  const objectsOf = new Map<string, Set<string>>();
  const files = new Map<string, SavedFile>();
  for (const [path, { object, mode }] of versions) {
    const objects = objectsOf.get(path) ?? new Set();
    if (objects.has(object)) continue;
    objectsOf.set(path, objects.add(object));
    files.set(`${path}.~${objects.size}~`, { object, mode });
  }
  return files;
}
