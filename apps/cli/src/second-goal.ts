// Two goals in the same files would undo each other's work, so the second takes a branch.
import { type GoalEnd, UsageError } from "@pi2/sdk";
import { findPlaces, freshBranchName, isBusyInPlace, readSetup } from "@pi2/sdk/manage";
import type { Output } from "./output.ts";

const BUSY = "Another goal is working in these files.";

async function branchIfBusy(cwd: string | undefined, goal: string): Promise<string | undefined> {
  if (!(await isBusyInPlace(findPlaces(cwd ?? ".", [], process.env)))) return undefined;
  return freshBranchName(await readSetup({ cwd }, () => {}), goal);
}

/** Resolves to the branch to work on, if one is needed. */
export async function offerBranch(
  cwd: string | undefined,
  goal: string,
  confirm: (question: string) => Promise<boolean>,
): Promise<string | undefined> {
  const branch = await branchIfBusy(cwd, goal);
  if (!branch || (await confirm(`${BUSY} Work on the branch ${branch}?`))) return branch;
  throw new UsageError(`${BUSY} Wait for it with pi2 wait, or give this one a --branch.`);
}

export async function inPlaceOrOnBranch(
  cwd: string | undefined,
  goal: string,
  output: Output,
  start: (branch?: string) => Promise<GoalEnd>,
): Promise<GoalEnd> {
  const onBranch = (branch: string) => {
    output.note(`${BUSY} This one takes the branch ${branch}.`);
    return start(branch);
  };
  const branch = await branchIfBusy(cwd, goal);
  if (branch) return onBranch(branch);
  return start().catch(async (error: unknown) => {
    // Another may have begun at the same moment.
    const branch = error instanceof UsageError && (await branchIfBusy(cwd, goal));
    if (branch) return onBranch(branch);
    throw error;
  });
}
