// What the machine that starts a goal does: it sends the code, and takes the result.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { Repository } from "../git/repository.ts";
import { type Env, unlessRefused } from "../git/run-git.ts";
import { requireBranchName, requireRepository } from "../git/work-tree.ts";
import { type GoalReport, reportOf } from "../report.ts";
import { sayWhatIsLeftOut } from "../start.ts";
import type { GoalFile } from "../state.ts";
import type { Status } from "../status.ts";
import { dropWork, keepWork, keptWork } from "../tasks/kept-work.ts";
import { GoalError } from "../worker.ts";
import type { RemoteRun, RunResult } from "./contract.ts";
import { Exchange } from "./exchange.ts";
import { sendPoint } from "./parcels.ts";

interface Home {
  /** The user's repository. */
  root: string;
  env: Env;
  status: Status;
}

/** Puts the last commit and the plan on the remote, and notes the run in `file`. */
export async function sendOff(
  file: GoalFile,
  { root, env, status }: Home,
  { remote, address, model }: Pick<RemoteRun, "address" | "model"> & { remote: string },
): Promise<void> {
  const { spec, subfolder } = file.state;
  const head = await requireRepository(root, env);
  const user = new Repository(root, env);
  const run = `${new Date().toISOString().slice(0, 10)}-${randomBytes(4).toString("hex")}`;
  const depot = { url: await urlOf(remote, user, join(root, subfolder)), run, author: await user.identity() };
  const exchange = new Exchange(root, env, depot);
  const branch = spec.branch ?? `pi2-goal-${run}`;
  await requireBranchName(branch, root, env);
  if ((await user.tipOf(branch)) || (await exchange.hasBranch(branch)))
    throw new GoalError(`The branch ${branch} exists already, here or on the remote. Choose another name.`);

  await sayWhatIsLeftOut(user, status);
  const point = await sendPoint(exchange, head, join(root, subfolder), join(file.folder, "plan"));
  file.save({
    spec: { ...spec, branch },
    origin: { commit: head },
    remote: { depot, point, address, model, leg: 1, started: false, protectedFiles: [], unmerged: [] },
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
export async function bringHome(file: GoalFile, { root, env, status }: Home, result: RunResult): Promise<GoalReport> {
  const { ending, state, delivered, testChanges } = result;
  const { spec, session, origin } = file.state;
  const { depot, point, unmerged, plan } = state.remote as RemoteRun;
  const exchange = new Exchange(root, env, depot);
  const warn = (what: string) => (error: unknown) => status.say(`${what} ${messageOf(error)}`);

  await exchange.fetch([point.id, ...unmerged.map(({ commit }) => commit)].map((commit) => exchange.refOf(commit)));
  if (state.rounds.length > 0) {
    // Git refuses anything but a fast-forward, and a branch that is checked out.
    await exchange
      .git(["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", ".", `${point.head}:refs/heads/${spec.branch}`])
      .catch(warn(`Your own ${spec.branch} was not moved${delivered ? ", but the remote's has the work" : ""}.`));
  }
  for (const { task } of file.state.remote?.unmerged ?? [])
    if (plan?.tasks.some(({ id, done }) => done && id === task.id)) await dropWork(exchange, task);
  for (const { task, commit } of unmerged) await keepWork(exchange, task, commit);
  const kept = (await keptWork(exchange)).filter(({ id }) => unmerged.some(({ task }) => task.id === id));
  const changed = await changesBetween(exchange, origin.commit ?? point.head, point.head);

  file.save({ ...state, spec, session, outcome: ending.outcome, kept: kept.map(({ branch }) => branch) });
  // Any other ending can be resumed, which needs the refs.
  if (ending.outcome === "done" || state.rounds.length === 0)
    await exchange.clear().catch(warn(`${exchange.refs} is left on the remote.`));
  return reportOf(file.state, ending, { changed, ignored: [], test_changes: testChanges });
}

const CHANGES: Record<string, FileChange["change"]> = { A: "added", D: "deleted" };

async function changesBetween(repository: Repository, from: string, to: string): Promise<FileChange[]> {
  const output = await repository.git(["diff-tree", "-r", "-z", "--name-status", "--no-renames", from, to]);
  const entries = output.matchAll(/(\w)\0([^\0]+)\0/g);
  return Array.from(entries, ([, letter = "", path = ""]) => ({ path, change: CHANGES[letter] ?? "changed" }));
}
