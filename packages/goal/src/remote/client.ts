// What the machine that starts a goal does: it sends the code, and takes the result.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { GoalError } from "../errors.ts";
import { changesBetween } from "../git/changes.ts";
import { Repository } from "../git/repository.ts";
import { type Env, unlessRefused } from "../git/run-git.ts";
import { requireBranchName, requireRepository } from "../git/work-tree.ts";
import { type GoalReport, reportOf } from "../report.ts";
import { mapObjections } from "../reviewer/reviews.ts";
import { sayWhatIsLeftOut } from "../start.ts";
import type { Status } from "../status.ts";
import type { StoredGoal } from "../stored-goal.ts";
import { dropWork, keepWork, keptWork } from "../tasks/kept-work.ts";
import type { RemoteRun, RunResult } from "./contract.ts";
import { RemoteRepository } from "./repository.ts";
import { sendRevision } from "./transfer.ts";

interface Project {
  /** The user's repository. */
  root: string;
  env: Env;
  status: Status;
}

/** Puts the last commit and the plan on the remote, and notes the run in `goal`. */
export async function sendGoal(
  goal: StoredGoal,
  { root, env, status }: Project,
  { remote, address, model }: Pick<RemoteRun, "address" | "model"> & { remote: string },
): Promise<void> {
  const { spec, subfolder } = goal.state;
  const head = await requireRepository(root, env);
  const user = new Repository(root, env);
  const run = `${new Date().toISOString().slice(0, 10)}-${randomBytes(4).toString("hex")}`;
  const gitRemote = { url: await urlOf(remote, user, join(root, subfolder)), run, author: await user.identity() };
  const repository = new RemoteRepository(root, env, gitRemote);
  const branch = spec.branch ?? `pi2-goal-${run}`;
  await requireBranchName(branch, root, env);
  if ((await user.tipOf(branch)) || (await repository.hasBranch(branch)))
    throw new GoalError(`The branch ${branch} exists already, here or on the remote. Choose another name.`);

  await sayWhatIsLeftOut(user, status);
  const revision = await sendRevision(repository, head, join(root, subfolder), join(goal.folder, "plan"));
  goal.save({
    spec: { ...spec, branch },
    origin: { commit: head },
    remote: { gitRemote, revision, address, model, resumeCount: 0, started: false, protectedFiles: [], unmerged: [] },
  });
}

/** `given` may be the name of one of the user's remotes, or a path. */
async function urlOf(given: string, user: Repository, cwd: string): Promise<string> {
  const named = await unlessRefused(user.git(["config", "--get", `remote.${given}.url`]));
  const url = named ?? given;
  // Over HTTP even a bare user name is usually a token.
  if (/^(https?:\/\/[^/]*|[\w+]+:\/\/[^/]*:[^/]*)@/i.test(url)) {
    throw new GoalError(
      "The remote's address holds credentials, which the cluster would store. Give it without them, and let a credential helper or SSH supply them on each machine.",
    );
  }
  const path = resolve(named ? user.root : cwd, url);
  return existsSync(path) ? path : url;
}

/** Fetches the branch and any unmerged work, and records how the run ended. Safe to repeat. */
export async function collectGoal(
  goal: StoredGoal,
  { root, env, status }: Project,
  result: RunResult,
): Promise<GoalReport> {
  const { ending, state, delivery } = result;
  const { spec, session, origin } = goal.state;
  const { gitRemote, revision, unmerged, plan } = state.remote as RemoteRun;
  const repository = new RemoteRepository(root, env, gitRemote);
  const warn = (what: string) => (error: unknown) => status.say(`${what} ${messageOf(error)}`);

  await repository.obtain(revision.id, ...unmerged.map(({ commit }) => commit));
  const summary = await repository.readNote(state.summary);
  const reviews = await mapObjections(state.reviews, (text) => repository.readNote(text));
  if (state.rounds.length > 0) {
    // Git refuses anything but a fast-forward, and a branch that is checked out.
    await repository
      .git([
        "fetch",
        "--quiet",
        "--no-tags",
        "--no-write-fetch-head",
        ".",
        `${revision.head}:refs/heads/${spec.branch}`,
      ])
      .catch(warn(`Your own ${spec.branch} was not moved${delivery ? ", but the remote's has the work" : ""}.`));
  }
  for (const { task } of goal.state.remote?.unmerged ?? [])
    if (plan?.tasks.some(({ id, done }) => done && id === task.id)) await dropWork(repository, task);
  for (const { task, commit } of unmerged) await keepWork(repository, task, commit);
  const kept = (await keptWork(repository)).filter(({ id }) => unmerged.some(({ task }) => task.id === id));
  const changed = await changesBetween(repository, origin.commit ?? revision.head, revision.head);

  goal.save({ ...state, spec, session, outcome: ending.outcome, kept: kept.map(({ branch }) => branch) });
  // Any other ending can be resumed, which needs the refs.
  if (ending.outcome === "done" || state.rounds.length === 0)
    await repository.clear().catch(warn(`${repository.refs} is left on the remote.`));
  return reportOf({ ...goal.state, summary, reviews }, ending, { changed, ignored: [], ...delivery });
}

/** For a goal that will not be resumed. */
export async function clearRemote(goal: StoredGoal, env: Env): Promise<void> {
  const { state, store } = goal;
  if (state.remote) await new RemoteRepository(store.root, env, state.remote.gitRemote).clear();
}

/** The name of the goal's latest workflow. */
export const workflowOf = ({ gitRemote, resumeCount }: RemoteRun) => `pi2-${gitRemote.run}-${resumeCount + 1}`;
