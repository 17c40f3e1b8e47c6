import { quote } from "@pi2/agent-core/internal";
import { shortList, UsageError } from "@pi2/ai/text";
import type { StoredGoal } from "@pi2/goal";
import { attemptRootOf, checkoutRootOf, discardGoal, modelsOf } from "@pi2/goal/internal";
import { loadWork } from "@pi2/session/internal";
import { goalsOf } from "../session/goals.ts";
import { asUsage } from "../session/project-sessions.ts";
import { commandEnvironment, withoutKeys } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import { leaveNote } from "./session-notes.ts";
import { checkoutSnapshots, isLive, workIn, workNameOf } from "./stored-work.ts";
import type { Discard, RunReference } from "./types.ts";

type Reverted = Pick<Discard, "files" | "left_alone" | "failed" | "kept" | "notices">;

const NOTHING: Reverted = { files: [], left_alone: [], failed: [], kept: {}, notices: [] };
const IN_USE = "A goal is working in these files. Wait for it, or stop it, and then discard this run.";

export async function discardRun(setup: Setup, run: RunReference): Promise<Discard> {
  const { id } = run;
  if (isLive(run)) throw new UsageError(`The run ${id} is still going on. Stop it first: pi2 stop ${id}`);
  if (run.state === "discarded") throw new UsageError(`The run ${id} has been discarded already.`);
  const store = goalsOf(setup.places);
  const goal = run.kind === "goal" ? (store.withId(id) ?? store.unstarted(id, run.branch ?? undefined)) : undefined;
  const session = goal?.state.session || run.session;
  const result = goal
    ? await discardStored(setup, goal, run)
    : { branches: [], ...(await store.whileInPlace(() => revertFiles(setup, session, run), IN_USE)) };
  // Without its records, nothing tells that the branch is still the goal's.
  if (!goal && run.branch)
    result.notices = [`If the branch ${run.branch} is still there, delete it by: git branch -d ${quote(run.branch)}`];
  const discarded = result.failed.length === 0;
  if (discarded) await leaveNote(setup, session, noteOf(run, result));
  return { id, discarded, ...result };
}

async function discardStored(setup: Setup, goal: StoredGoal, run: RunReference) {
  let reverted = NOTHING;
  const { branches, notices } = await discardGoal(goal, {
    env: commandEnvironment(setup),
    async takeBack() {
      if (goal.spec.branch === undefined) reverted = await revertFiles(setup, goal.state.session || run.session, run);
      const attempts = modelsOf(goal.state).map((_, index) => attemptRootOf(goal, index + 1));
      for (const root of goal.spec.branch === undefined ? attempts : [checkoutRootOf(goal), ...attempts])
        await (await checkoutSnapshots(setup, root).store()).discard();
      return reverted.failed.length === 0;
    },
  });
  const { remote, mergedInto, pullRequest, spec } = goal.state;
  if (remote) await (await import("@pi2/goal/internal/remote")).clearRemote(goal, withoutKeys(setup)).catch(() => {});
  const staying = [
    mergedInto && `It was merged into ${mergedInto}, and stays there. To take that back, use git revert.`,
    pullRequest &&
      !mergedInto &&
      `Its pull request stays. To close it: gh pr close ${quote(pullRequest)} --delete-branch`,
    remote && `If the cluster delivered ${spec.branch} to its remote, it stays there.`,
  ].filter((notice) => typeof notice === "string");
  return { ...reverted, branches, notices: [...reverted.notices, ...notices, ...staying] };
}

async function revertFiles(setup: Setup, session: string, run: RunReference): Promise<Reverted> {
  const found = await workIn(setup, session, workNameOf(run));
  if (!found)
    return { ...NOTHING, notices: ["The files were left as they are: the run has no session, and so no checkpoints."] };
  const { leftAlone, ...outcome } = await asUsage(async () =>
    (await loadWork()).revertWork(found.work, found.snapshots),
  );
  return { ...outcome, left_alone: leftAlone };
}

function noteOf({ id, kind }: RunReference, { files, branches }: Pick<Discard, "files" | "branches">): string {
  const sentences = [
    `The user has discarded the work of ${kind === "goal" ? `the goal ${id}` : "the detached turns above"}.`,
    files.length > 0 && `Its changes to these files were taken back: ${shortList(files.map(({ path }) => path))}.`,
    branches.length > 0 && `These branches were deleted: ${shortList(branches.map(({ name }) => name))}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
