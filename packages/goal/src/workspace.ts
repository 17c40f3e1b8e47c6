import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { hasSecretName } from "@pi2/agent-core/internal";
import { BranchCheckout } from "./checkout/branch-checkout.ts";
import { type Provision, provision } from "./checkout/provision.ts";
import { removeFolder } from "./disk.ts";
import { BranchGuard, currentBranch } from "./git/branch-guard.ts";
import type { Change } from "./git/changes.ts";
import { leftoversOf, withoutLeftovers } from "./git/leftovers.ts";
import { Repository } from "./git/repository.ts";
import { runGit, unlessRefused } from "./git/run-git.ts";
import { requireCleanRepository } from "./git/work-tree.ts";
import { type GoalChange, LOG } from "./guard/work.ts";
import type { GoalAgent, GoalPorts } from "./ports.ts";
import type { GoalState } from "./state.ts";
import type { StoredGoal } from "./stored-goal.ts";

/** Where a goal is worked on: in place, or with a branch in a checkout of its own. */
export interface Workspace {
  root: string;
  cwd: string;
  agent: GoalAgent;
  checkout?: BranchCheckout;
  /** For any place but the user's own files. */
  provision?: Provision;
  /** In place, in a repository. */
  branchGuard?: BranchGuard;
  /** Nothing has been set up or worked on there yet. */
  isFresh: boolean;
}

/** Where a goal on a branch works, or worked. */
export const checkoutRootOf = (goal: StoredGoal) => join(goal.store.checkoutsOf(goal), "branch/branch");

export async function openWorkspace(goal: StoredGoal, ports: GoalPorts): Promise<Workspace> {
  const { state, store } = goal;
  const { spec, subfolder, rounds } = state;
  const { env } = ports;
  const { root } = store;
  const resume = rounds.length > 0;
  if (!resume) {
    await clearRemains(goal, env);
    // From now on it can be resumed.
    goal.save({ origin: await originOf(root, env) });
  }
  if (spec.branch === undefined) {
    const { branch, commit } = state.origin;
    // On a detached HEAD the goal may be to finish a rebase, which ends on a branch.
    const branchGuard = branch || (spec.parallel && commit) ? new BranchGuard(root, env, branch) : undefined;
    await branchGuard?.require();
    if (spec.parallel) await requireCleanRepository(root, env, (changes) => changesOfUser(changes, goal, ports));
    const cwd = join(root, subfolder);
    return { root, cwd, branchGuard, isFresh: !resume, agent: await ports.openAgent({ root, cwd, env: {} }) };
  }
  // The name has been free since the goal removed its empty branch, and may now be someone else's.
  if (state.tip === null) spec.branch = await new Repository(root, env).freeBranchName(spec.branch);
  const commands = [...spec.until, ...spec.holdout];
  const checkout = await BranchCheckout.open({
    repo: root,
    folder: dirname(checkoutRootOf(goal)),
    branch: spec.branch,
    plans: join(goal.folder, "plans"),
    env,
    resume,
    start: state.origin.commit,
    provide: (target) =>
      provision({
        source: root,
        target,
        env,
        commands,
        subfolder,
        filesOnly: Boolean(spec.setup),
        signal: ports.signal,
      }),
  });
  const isFresh = checkout.isNew;
  if (state.tip === null) goal.save({ tip: undefined });
  const place = { root: checkout.root, cwd: join(checkout.root, subfolder) };
  try {
    const agent = await ports.openAgent({ ...place, env: checkout.provision.env });
    return { ...place, checkout, provision: checkout.provision, isFresh, agent };
  } catch (error) {
    if (isFresh) await (resume ? checkout.remove({ keepUnmerged: false }) : checkout.abandon());
    throw error;
  }
}

/** A goal that was killed before its baseline begins again, from the files as they are now. */
async function clearRemains(goal: StoredGoal, env: GoalPorts["env"]): Promise<void> {
  const { spec, origin } = goal.state;
  const checkouts = goal.store.checkoutsOf(goal);
  const repository = new Repository(goal.store.root, env);
  // The folder is made after the branch, so without it a branch of that name is someone else's.
  const isOurs = spec.branch && existsSync(checkouts) && (await repository.tipOf(spec.branch)) === origin.commit;
  if (spec.branch && isOurs) await unlessRefused(repository.deleteBranch(spec.branch));
  for (const path of [checkouts, join(goal.folder, "guard"), join(goal.folder, "installed.json")])
    await removeFolder(path);
}

/** Those that keep a parallel goal from starting in place. Logs do not, and are noted so that no commit takes them. */
function changesOfUser(changes: Change[], { state, store: { root } }: StoredGoal, { isOutput }: GoalPorts): Change[] {
  const isLog = ({ path, kind }: Change) => kind === "new" && (LOG.test(path) || isOutput?.(join(root, path)));
  state.leftovers = [...new Map([...state.leftovers, ...leftoversOf(root, changes.filter(isLog))])];
  // After a kill, anything may be the lead's own work.
  if (state.rounds.length > 0 && !state.uncommitted) return [];
  const others = changes.filter((change) => !isLog(change));
  return withoutLeftovers(root, others, state.uncommitted ?? [], () => true);
}

/** What differs from a snapshot, by paths from the root. Nothing if that cannot be told. */
export async function changesSince(
  snapshot: string | undefined,
  { root, agent: { snapshots } }: Workspace,
  { isOutput }: GoalPorts,
): Promise<GoalChange[] | undefined> {
  if (!snapshot) return undefined;
  snapshots.hold(snapshot);
  try {
    const changes = await snapshots.changes(snapshot, (await snapshots.take()).id);
    // A workspace of which there is no copy is itself the one change.
    if (changes.some(({ path }) => path === root)) return undefined;
    const ignored = new Set(await snapshots.ignored(changes.map(({ path }) => path)));
    return changes.flatMap(({ path, change }) => {
      const isUntracked = ignored.has(path) || change === "unsaved" || (change === "added" && hasSecretName(path));
      return isOutput?.(path) ? [] : { path: relative(root, path), change, isUntracked };
    });
  } catch {
    return undefined;
  }
}

/** Notes in `state` which branches hold the work. A goal that has made nothing leaves none. */
export async function closeWorkspace({ agent, checkout }: Workspace, state: GoalState): Promise<void> {
  await agent.close();
  if (!checkout) return;
  if (state.rounds.length === 0) return checkout.abandon();
  const unmerged = await checkout.remove({ keepUnmerged: true });
  const kept = state.kept.map((name) => checkout.renamed.get(name) ?? name);
  state.kept = [...new Set([...kept, ...checkout.renamed.values(), ...(unmerged ? [unmerged] : [])])];
  state.tip = checkout.tip;
  if (state.tip === state.origin.commit && state.kept.length === 0 && (await checkout.removeBranch())) state.tip = null;
}

/** Where the user's repository stands; empty if there is none. */
async function originOf(root: string, env: GoalPorts["env"]): Promise<GoalState["origin"]> {
  const questions = [runGit(["rev-parse", "--verify", "HEAD"], { cwd: root, env }), currentBranch(root, env)];
  const [commit, branch] = await Promise.all(questions.map((answer) => answer.catch(() => undefined)));
  return { commit, branch };
}
