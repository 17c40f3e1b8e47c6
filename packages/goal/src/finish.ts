import { messageOf } from "@pi2/agent-core/internal";
import { removeFolder } from "./disk.ts";
import { findLeftovers } from "./git/work-tree.ts";
import type { LocalRun } from "./local-rounds.ts";
import { type Ending, type FinalFiles, type GoalReport, reportOf } from "./report.ts";
import { changesSince, closeWorkspace } from "./workspace.ts";

export type EndingRun = Omit<LocalRun, "verifier"> &
  Partial<LocalRun> & {
    /** No model has worked in these files, so whatever differs in the protected ones is the user's or has been judged. */
    isUntouched?: boolean;
  };

/** Cleans up and builds the report. A step that fails, as on a full disk, does not stop the others. */
export async function finish(run: EndingRun, ending: Ending): Promise<GoalReport> {
  const { goal, workspace, ports, status } = run;
  const { state, store } = goal;
  const attempt = async <Result>(what: string, step: () => Result | Promise<Result>): Promise<Result | undefined> => {
    try {
      return await step();
    } catch (error) {
      status.say(`Could not ${what}: ${messageOf(error)}`);
      return undefined;
    }
  };

  // On another branch the files are not the goal's.
  const isOnBranch = await (workspace.branchGuard?.require() ?? Promise.resolve()).then(
    () => true,
    () => false,
  );
  const files = isOnBranch
    ? await attempt("compare the files with the start", () => finalFiles(run, ending))
    : undefined;
  // If this fails the checkout stays, and a resume finds the work in it.
  await attempt("clear up", async () => {
    await closeWorkspace(workspace, state);
    if (isOnBranch && goal.spec.parallel && !workspace.checkout)
      state.uncommitted = await findLeftovers(workspace.root, ports.env);
    if (!state.attempts?.isOpen) await removeFolder(store.checkoutsOf(goal));
  });
  await attempt("store how the goal ended", () => goal.save({ outcome: ending.outcome }));
  // Without a branch nothing is left of the checkout, where only the plan can have changed.
  return reportOf(state, ending, { ignored: [], ...files, changed: (state.tip !== null && files?.changed) || [] });
}

async function finalFiles(
  { goal: { state }, workspace, ports, verifier, isUntouched }: EndingRun,
  { outcome }: Ending,
): Promise<FinalFiles> {
  // A round that was cut short was never judged, and a weakened test must not become the next goal's baseline.
  const wasJudged = outcome === "done" || outcome === "review";
  const restored = wasJudged || isUntouched ? [] : await verifier?.restoreUnjudged(state.rounds.at(-1));
  const changes = (await changesSince(state.snapshots.start, workspace, ports)) ?? [];
  return {
    changed: changes.flatMap(({ path, change, isUntracked }) =>
      isUntracked && workspace.checkout ? [] : { path, change },
    ),
    ignored: changes.flatMap(({ path, isUntracked }) => (isUntracked ? path : [])),
    tests: await verifier?.testChanges(),
    restored,
  };
}
