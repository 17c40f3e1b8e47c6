import { aFew, changedProtectedFiles, GoalError, GoalFile } from "@pi2/goal/internal";
import type { Places } from "../places.ts";
import { UsageError } from "../usage-error.ts";
import { findLatestGoal, startingGoal, whileLocked } from "./folders.ts";

/** A new goal takes the place of the last. Rejects if that would do harm, and resolves to a warning if there is one. */
export async function succeedLastGoal(places: Places, { inPlace }: { inPlace: boolean }): Promise<string | undefined> {
  const starting = inPlace && startingGoal(places);
  if (starting) await whileLocked(starting, async () => {});
  const last = findLatestGoal(places);
  if (last instanceof GoalError) return UNREADABLE;
  if (!last || last.state.outcome) return undefined;
  const { remote, spec } = last.state;
  if (remote) {
    const cancel = `temporal workflow cancel --address ${remote.address} -w pi2-${remote.depot.run}-${remote.leg}`;
    return `The last goal may still be running on its cluster, and --resume-goal will no longer find it. To stop it: ${cancel}`;
  }
  if (spec.branch) return undefined;
  const check = () => requireTestsIntact(GoalFile.read(last.folder), places);
  try {
    // Two goals in the same files would undo each other's work.
    await (inPlace ? whileLocked(last.folder, check) : check());
    return undefined;
  } catch (error) {
    if (error instanceof GoalError) return UNREADABLE;
    throw error;
  }
}

const UNREADABLE =
  "The last goal's records are damaged or from a newer pi2, and are left alone. If it was killed, see that it left your tests as they were.";

/** A goal that was killed may have left a test weakened, which a new one would take for its baseline. Says so once. */
async function requireTestsIntact(last: GoalFile, { root }: Places): Promise<void> {
  const changed = last.state.outcome ? [] : await changedProtectedFiles(last, root);
  if (changed.length === 0) return;
  last.save({ outcome: "aborted" });
  throw new UsageError(
    `The last goal did not finish, and protected files differ from its start: ${aFew(changed)}. pi2 --resume-goal puts them back. If they are as you want them, run this again.`,
  );
}
