import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { GoalFile } from "@pi2/goal";
import { changedProtectedFiles } from "@pi2/goal/internal";
import { MODES } from "@pi2/tools";
import type { SessionOptions } from "../options.ts";
import { expandHome, findPlaces, type Places } from "../places.ts";
import { UsageError } from "../usage-error.ts";

/** Older goals are removed, with the copies of files that their guards saved. */
const GOALS_KEPT = 20;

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

export function newGoalFolder(places: Places): string {
  for (const old of goalFolders(places).slice(GOALS_KEPT)) rmSync(old, { recursive: true, force: true });
  return join(
    projectFolder(places),
    `${new Date().toISOString().replace(/\W/g, "")}-${Math.random().toString(36).slice(2, 8)}`,
  );
}

/** Apart from the goal's state, which no model may read. */
export function checkoutsOf({ data }: Places, goal: GoalFile): string {
  return join(data, "checkouts", basename(goal.folder));
}

/** A goal that was killed may have left a test weakened, which a new one would take for its baseline. Says so once. */
export function requireNoKilledGoal(places: Places): void {
  const folder = goalFolders(places).find(GoalFile.exists);
  const last = folder ? GoalFile.read(folder) : undefined;
  const changed =
    last && !last.state.outcome && !last.state.spec.branch ? changedProtectedFiles(last, places.root) : [];
  if (!last || changed.length === 0) return;
  last.save({ outcome: "aborted" });
  throw new UsageError(
    `The last goal did not finish, and protected files differ from its start: ${changed.slice(0, 5).join(", ")}. pi2 --resume-goal puts them back. If they are as you want them, run this again.`,
  );
}

/** A new goal takes the place of the last, which may be running on a cluster. */
export function detachedRun(places: Places): string | undefined {
  const folder = goalFolders(places).find(GoalFile.exists);
  const { remote, outcome } = folder ? GoalFile.read(folder).state : {};
  if (!remote || outcome) return undefined;
  const cancel = `temporal workflow cancel --address ${remote.address} -w pi2-${remote.depot.run}-${remote.leg}`;
  return `The last goal may still be running on its cluster, and --resume-goal will no longer find it. To stop it: ${cancel}`;
}

export function latestGoal(places: Places): GoalFile {
  const folder = goalFolders(places).find(GoalFile.exists);
  if (!folder) throw new UsageError(`${places.root} has had no goal. Start one with --goal TEXT --until COMMAND.`);
  return GoalFile.read(folder);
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
