// Decides what an undo or a redo does to each file.
import { foldersAbove, placesTest } from "../snapshots/disk.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import type { Move } from "../snapshots/moved-caches.ts";
import { openForWriting } from "../snapshots/open-files.ts";
import { ActivityLog, loggedActivity } from "./activity.ts";
import { chmoddedByCommands, foreignAmong } from "./authorship.ts";
import type { Reversal, TurnFile } from "./results.ts";
import { attributed, type LoggedTurn } from "./turns.ts";

/** `files` are to become as the snapshot `target` has them, and are now as `now` has them. */
export interface Plan extends Pick<Reversal, "files" | "leftAlone"> {
  target: string;
  now: string;
  /** Those that are as `target` has them already. */
  done: TurnFile[];
  moves: Move[];
  /** The files that those take along. */
  carried: string[];
  /** The folders that get the permissions which `target` has for them. */
  chmods: string[];
}

export interface UndoPlan extends Plan {
  after: string;
  /** Of the turn's changes, those that somebody else made. */
  foreign: string[];
  /** The folders whose permissions its commands changed. */
  chmodded: string[];
  /** The snapshots whose git history is to come back, oldest first. */
  histories: string[];
  /** When the turn was killed, if it was and that is known. */
  killedAt?: number;
}

export const REASONS = {
  unsaved: "it may have changed, but one of its two versions could not be saved",
  later: "it changed after the turn",
  foreign: "you or another session changed it during the turn",
  foreignOrLater: "you or another session changed it during or after the turn",
  paused: "it changed while the work was stopped",
  chosen: "you chose to keep it",
  database: "the rest of its database was left alone",
};

/** SQLite keeps one database in several files, which must change together or not at all. */
const databaseOf = (path: string) => path.replace(/-(wal|shm|journal)$/, "");

export const withDatabase = (path: string) => [path, ...["", "-wal", "-journal"].map((end) => databaseOf(path) + end)];

export async function planUndo(
  turn: LoggedTurn & { before: string },
  snapshots: GitSnapshots,
  onlyWritten = false,
): Promise<UndoPlan> {
  const { before, written, pauses = [] } = turn;
  const store = await snapshots.store();
  const { id: now } = await snapshots.take([before, turn.after ?? [], ...pauses].flat());
  const after = turn.after ?? now;
  const users = new Set(turn.after ? [] : await store.interim(before).settle(now));
  const changes = await snapshots.changes(before, after);
  const killed = turn.cutOff ? ActivityLog.ofKilled(store, turn.inside?.at(-1)?.before ?? before) : undefined;
  const activity = (!turn.inside && killed) || loggedActivity(written, turn.ranCommands);
  const unlogged = turn.after ? [] : foreignAmong(changes, activity, store.writtenByOthers(before), users);
  const foreign = [...turn.foreign, ...unlogged];
  const paused = (await Promise.all(pauses.map(([from, to]) => snapshots.changes(from, to)))).flat();
  const all = attributed(changes, written);
  await store.extend(now, pathsOf(all));
  const [outstanding, done] = await split(snapshots, all, before, now);
  const [later] = await split(snapshots, outstanding, after, now);

  // Such a process would go on with the file that was replaced.
  const open = openForWriting(pathsOf(outstanding).flatMap(withDatabase));

  const reasons = new Map<string, string>([
    ...Array.from(open, ([path, pid]) => [path, `process ${pid} has it open for writing`] as const),
    ...(onlyWritten ? pathsOf(all.filter(({ by }) => by === "other")) : []).map(because(REASONS.chosen)),
    ...pathsOf(later).map(because(REASONS.later)),
    ...[...pathsOf(paused), ...(turn.edited ?? [])].map(because(REASONS.paused)),
    ...foreign.map(because(turn.cutOff ? REASONS.foreignOrLater : REASONS.foreign)),
  ]);
  const isChanged = isAmong(pathsOf(all));
  const movedOn = pathsOf(await snapshots.changes(after, now)).filter((path) => !isChanged(path));
  const isInUse = isAmong([...movedOn, ...reasons.keys()].map(databaseOf));
  for (const { path } of outstanding)
    if (!reasons.has(path) && isInUse(databaseOf(path))) reasons.set(path, REASONS.database);

  const isForeign = isAmong(foreign);
  const unsaved = changes.filter(({ path, change }) => change === "unsaved" && !isForeign(path));
  const leftAlone = [
    ...outstanding.flatMap(({ path }) => (reasons.has(path) ? { path, reason: reasons.get(path) ?? "" } : [])),
    ...unsaved.map(({ path }) => ({ path, reason: REASONS.unsaved })),
  ];
  const isOwn = ({ path }: TurnFile) => !reasons.has(path);
  const files = outstanding.filter(isOwn);
  const added = pathsOf(files.filter(({ change }) => change === "added"));
  const moves = turn.ranCommands && !onlyWritten ? store.movedCaches(before, after, added) : [];
  if (moves.length > 0) await store.noteMoves(now, moves);
  const histories = [before, ...(turn.histories ?? []).filter((id) => store.has(id))];
  const unloggedModes = killed && !turn.after ? chmoddedByCommands(store.chmodded(before, after), killed) : [];
  const chmodded = [...new Set([...(turn.chmodded ?? []), ...unloggedModes])];
  return {
    ...withMoves(files, moves),
    chmods: onlyWritten ? [] : await store.chmodsFor(before, after, chmodded),
    chmodded,
    done: done.filter(isOwn),
    leftAlone,
    foreign,
    histories,
    killedAt: killed?.killedAt,
    target: before,
    after,
    now,
  };
}

/** `saved` has the files as they were when the turn was taken back. */
export async function planRedo(
  turn: LoggedTurn & { before: string },
  saved: string,
  snapshots: GitSnapshots,
): Promise<Plan> {
  const { before, after = saved } = turn;
  const { id: now } = await snapshots.take([before, after, saved]);
  const all = attributed(await snapshots.changes(before, after), turn.written);
  const store = await snapshots.store();
  await store.extend(now, pathsOf(all));
  const [, reverted] = await split(snapshots, all, after, saved);
  const [outstanding, done] = await split(snapshots, reverted, saved, now);
  const [later, unchanged] = await split(snapshots, outstanding, before, now);
  // A file in a folder that could not be read only looked deleted.
  const view = await store.view(saved, []);
  const isShut = (folder: string) => ((view.folderMode(folder) ?? 0o500) & 0o500) !== 0o500;
  const isUnseen = ({ path, change }: TurnFile) => change === "deleted" && [...foldersAbove(path)].some(isShut);
  const files = unchanged.filter((file) => !isUnseen(file));
  const isForeign = isAmong(turn.foreign);
  const leftAlone = later.flatMap(({ path }) => (isForeign(path) ? [] : { path, reason: "it changed after the undo" }));
  const moves = store.movedCaches(saved, now, []);
  const chmods = await store.chmodsFor(saved, before, turn.chmodded);
  return { ...withMoves(files, moves), chmods, done, leftAlone, target: saved, now };
}

/** What lies in a folder that moves goes with it. */
function withMoves(files: TurnFile[], moves: Move[]): Pick<Plan, "files" | "moves" | "carried"> {
  const isMoved = placesTest(moves.flatMap(({ from, to }) => [from, to]));
  return { files: files.filter(({ path }) => !isMoved(path)), moves, carried: pathsOf(files).filter(isMoved) };
}

/** The files that may differ between two snapshots, and those that are the same. */
async function split(snapshots: GitSnapshots, files: TurnFile[], one: string, other: string) {
  const differs = isAmong(pathsOf(await snapshots.changes(one, other, pathsOf(files))));
  return [files.filter(({ path }) => differs(path)), files.filter(({ path }) => !differs(path))] as const;
}

export const pathsOf = (files: readonly { path: string }[]) => files.map(({ path }) => path);

const because = (reason: string) => (path: string) => [path, reason] as const;

function isAmong(paths: Iterable<string>): (path: string) => boolean {
  const set = new Set(paths);
  return (path) => set.has(path);
}
