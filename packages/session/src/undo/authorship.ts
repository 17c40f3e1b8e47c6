// Tells a turn's own changes from those that the user, or another session, made while it ran.
import { readlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { objectOf, objectOfFile } from "../snapshots/copies.ts";
import { identityOf, slackOf, statOf } from "../snapshots/disk.ts";
import type { Activity } from "./activity.ts";

function isDuringCommand(time: number, { commands }: Activity): boolean {
  return commands.some(({ from, to }) => time >= from - slackOf(time) && time <= to + 1);
}

/** Whether somebody else has changed a file since the turn began, or last wrote it. */
export function changedMeanwhile(path: string, activity: Activity): boolean {
  const stats = statOf(path);
  if (!stats || activity.writes.get(path) === identityOf(stats)) return false;
  return stats.ctimeMs >= activity.began && !isDuringCommand(stats.ctimeMs, activity);
}

export function changedByCommand(path: string, activity: Activity): boolean {
  const time = statOf(path)?.ctimeMs ?? 0;
  return activity.commands.some(({ from, to }) => time >= from && time <= to + 1);
}

/**
 * The paths that somebody else changed last. `others` are those that the file tools of other sessions wrote, and `users`
 * those that are as the user was seen to leave them.
 */
export function foreignAmong(
  changes: readonly FileChange[],
  activity: Activity,
  others: ReadonlySet<string>,
  users: ReadonlySet<string>,
) {
  const { began, commands, writes, killedAt, unwatchedFrom = Number.POSITIVE_INFINITY } = activity;
  const identities = new Set(writes.values());
  const firstCommand = Math.min(...commands.map(({ from }) => from));
  const isBeforeCommands = (time: number) => time >= began && time < firstCommand && !isDuringCommand(time, activity);
  const isBeforeKill = (time: number) => killedAt === undefined || time <= killedAt;
  const isUnwatched = (time: number) => time >= unwatchedFrom && isBeforeKill(time);
  const isForeign = ({ path, change }: FileChange) => {
    if (users.has(path)) return true;
    const stats = statOf(path);
    if (writes.has(path) && (writes.get(path) ?? identityOf(stats)) === identityOf(stats)) return false;
    // Another hard link to a file that was written.
    if (stats && identities.has(identityOf(stats))) return false;
    if (commands.length === 0 || others.has(path)) return true;
    if (change === "unsaved") return false;
    // Of a deletion it is known only that it was no later than its folder's last change.
    if (!stats || stats.isDirectory()) {
      const time = lastChangeAbove(path);
      return isBeforeCommands(time) || !(activity.mayHaveRemoved(path) || isUnwatched(time));
    }
    if (killedAt !== undefined) {
      // What was moved after the kill has kept one of its times, or with its folder both.
      const isMovedIn = change === "added" && !activity.mayHaveAdded(path) && !isUnwatched(stats.ctimeMs);
      if (isMovedIn || !isBeforeKill(stats.ctimeMs)) return true;
    }
    // A file that moved with its folder keeps both its times, and a new hard link changes only the first.
    return [stats.ctimeMs, stats.mtimeMs].every((time) => time >= began && !isDuringCommand(time, activity));
  };
  return changes.filter(isForeign).map(({ path }) => path);
}

/** Those of `folders` that a command may have changed. A folder's times move with its entries, so they tell nothing. */
export function chmoddedByCommands(folders: readonly string[], activity: Activity): string[] {
  // A watch reports a change to its own folder as one to an entry of the same name.
  const isTouched = (entry: string) => activity.mayHaveRemoved(entry) || activity.mayHaveAdded(entry);
  return activity.commands.length === 0 ? [] : folders.filter((path) => isTouched(join(path, basename(path))));
}

export const lastChangeAbove = (path: string): number =>
  statOf(dirname(path))?.ctimeMs ?? lastChangeAbove(dirname(path));

export const identityAt = (path: string) => identityOf(statOf(path));

/** Git's id for the contents of a file or a link. Null if neither is there. */
export async function versionAt(path: string): Promise<string | null> {
  const stats = statOf(path);
  if (stats?.isSymbolicLink()) return objectOf(readlinkSync(path));
  return stats?.isFile() ? objectOfFile(path) : null;
}
