import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { GoalError, GoalFile, NewerVersionError, removeFolder } from "@pi2/goal/internal";
import { MODES } from "@pi2/tools";
import lockfile from "proper-lockfile";
import type { SessionOptions } from "../options.ts";
import { expandHome, findPlaces, type Places } from "../places.ts";
import { UsageError } from "../usage-error.ts";

/** Older goals are removed, with the copies of files that their guards saved. */
const GOALS_KEPT = 20;
const STALE_MS = 5000;

const projectFolder = ({ data, root }: Places) =>
  join(data, "goals", createHash("sha256").update(root).digest("hex").slice(0, 16));

/** Newest first. */
function goalFolders(places: Places): string[] {
  const folder = projectFolder(places);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !name.endsWith(".lock")) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(folder, name));
}

export async function newGoalFolder(places: Places): Promise<string> {
  for (const old of goalFolders(places).slice(GOALS_KEPT - 1)) {
    if (await mustStay(places, old)) continue;
    for (const folder of [checkoutsOf(places, old), old]) await removeFolder(folder);
  }
  return join(
    projectFolder(places),
    `${new Date().toISOString().replace(/\W/g, "")}-${Math.random().toString(36).slice(2, 8)}`,
  );
}

/** A goal that is running, one whose checkouts may hold the only copy of its work, and one of a newer pi2. */
async function mustStay(places: Places, folder: string): Promise<boolean> {
  const goal = tryToRead(folder);
  const wasKilled = goal instanceof GoalFile && !goal.state.outcome && existsSync(checkoutsOf(places, folder));
  return (
    wasKilled || goal instanceof NewerVersionError || lockfile.check(folder, { stale: STALE_MS }).catch(() => false)
  );
}

/** Apart from the goal's state, which no model may read. */
export function checkoutsOf({ data }: Places, goalFolder: string): string {
  return join(data, "checkouts", basename(goalFolder));
}

/** The project's last goal if it has had one, or why that cannot be read. */
export function findLatestGoal(places: Places): GoalFile | GoalError | undefined {
  const folder = goalFolders(places).find(GoalFile.exists);
  return folder === undefined ? undefined : tryToRead(folder);
}

/** The folder of a goal that has not got past its baseline, and so has no state yet. */
export function startingGoal(places: Places): string | undefined {
  const [newest] = goalFolders(places);
  return newest && !GoalFile.exists(newest) ? newest : undefined;
}

export function latestGoal(places: Places): GoalFile {
  const found = findLatestGoal(places);
  if (found instanceof GoalFile) return found;
  throw new UsageError(found?.message ?? `${places.root} has had no goal. Start one with --goal TEXT --until COMMAND.`);
}

function tryToRead(folder: string): GoalFile | GoalError {
  try {
    return GoalFile.read(folder);
  } catch (error) {
    if (error instanceof GoalError) return error;
    throw error;
  }
}

/** A lock that a killed process has left goes stale in a few seconds, which are waited for. */
export async function whileLocked<Result>(folder: string, action: () => Promise<Result>): Promise<Result> {
  const options = {
    stale: STALE_MS,
    retries: { retries: 28, minTimeout: 250, maxTimeout: 250 },
    onCompromised: () => {},
  };
  const unlock = await lockfile.lock(folder, options).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ELOCKED") throw error;
    throw new UsageError("This project's last goal is still running in another process. Stop that one first.");
  });
  try {
    return await action();
  } finally {
    await unlock().catch(() => {});
  }
}

/** To go on with the last goal: in its own folder, and no less confined than it was unless the options say so. */
export function optionsOfLastGoal(options: SessionOptions): SessionOptions {
  const places = findPlaces(options.cwd ?? process.cwd(), [], options.env ?? process.env);
  const { subfolder, confinement } = latestGoal(places).state;
  const stricter = MODES.slice(0, MODES.indexOf("auto")).find((mode) => mode === confinement.mode);
  return {
    ...options,
    cwd: join(places.root, subfolder),
    addDirs: options.addDirs?.map((folder) => resolve(places.cwd, expandHome(folder, places.home))),
    mode: options.mode ?? stricter,
    deny: [...new Set([...confinement.deny, ...(options.deny ?? [])])],
    sandbox: options.sandbox ?? (confinement.sandbox || undefined),
  };
}
