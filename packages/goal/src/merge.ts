// Merges a goal's branch, if its checks pass on the result. That is made and tested in a checkout, so all that happens
// in the user's own files is a fast-forward.
import { mkdirSync } from "node:fs";
import { rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, quote } from "@pi2/agent-core/internal";
import { shortList } from "@pi2/ai/text";
import { whyNotOwnCode } from "./checkout/diagnose.ts";
import { Roots } from "./checkout/paths.ts";
import { provision } from "./checkout/provision.ts";
import { nodeCommands, rebuild } from "./checkout/rebuild.ts";
import { runCheck } from "./checks/run-check.ts";
import { maskedWords, mergeMessage } from "./commit-message.ts";
import { realPath, removeFolder } from "./disk.ts";
import { GoalError } from "./errors.ts";
import { currentBranch } from "./git/branch-guard.ts";
import { changesBetween, listChanges } from "./git/changes.ts";
import { Repository } from "./git/repository.ts";
import { GitError } from "./git/run-git.ts";
import { trustConfig } from "./git/trusted-config.ts";
import type { AgentRequest, GoalAgent, GoalPorts } from "./ports.ts";
import { runSetup } from "./setup-command.ts";
import { requireAcceptable } from "./store.ts";
import type { StoredGoal } from "./stored-goal.ts";

interface MergePorts extends Pick<GoalPorts, "env" | "mask"> {
  signal: AbortSignal;
  say(text: string): void;
  /** Confined as the goal's checks were. It keeps its logs in `folder`, which no check may read. */
  inSandbox<Result>(
    where: AgentRequest,
    folder: string,
    work: (exec: GoalAgent["exec"]) => Promise<Result>,
  ): Promise<Result>;
}

interface Merge {
  /** With any but the first two, nothing has changed. */
  result: "merged" | "already_merged" | "conflict" | "checks_failed" | "moved" | "uncommitted";
  into: string;
  /** What happened and, unless it is merged, what to do. */
  message: string;
  /** Those that ran on the merged result. `excerpt` is always empty for a holdout. */
  checks: { name: string; ok: boolean; passed: number; failed: number; excerpt: string }[];
}

interface MergeJob {
  goal: StoredGoal;
  ports: MergePorts;
  user: Repository;
  branch: string;
  into: string;
  /** The commits of `into` and of `branch`. */
  base: string;
  tip: string;
}

const IN_USE = "A goal is working in these files. Wait for it, or stop it, and then merge.";

/** Makes the goal done, if it is merged. */
export function mergeGoal(goal: StoredGoal, ports: MergePorts): Promise<Merge> {
  const { store } = goal;
  return store.whileLocked(goal, async () => {
    requireAcceptable(goal);
    const job = await jobFor(goal, ports);
    const folder = join(realPath(store.checkoutsOf(goal)), "merge");
    await removeFolder(folder);
    const merge = await tryMerge(job, new Repository(join(folder, "merge"), ports.env)).finally(async () => {
      await removeFolder(folder);
      await rmdir(dirname(folder)).catch(() => {});
    });
    if (merge.result === "merged" || merge.result === "already_merged")
      goal.save({ outcome: "done", mergedInto: job.into });
    return { into: job.into, checks: [], ...merge };
  });
}

async function jobFor(goal: StoredGoal, ports: MergePorts): Promise<MergeJob> {
  const { id, store, state } = goal;
  const { branch } = state.spec;
  if (branch === undefined)
    throw new GoalError(
      `That goal worked in your own files, so there is nothing to merge. To accept it: pi2 accept ${id}`,
    );
  if (state.tip === null) throw new GoalError(`That goal changed nothing, so there is nothing to merge.`);
  const user = new Repository(store.root, ports.env);
  const tip = await user.tipOf(branch);
  if (!tip) {
    const remedy = state.tip ? ` To get it back: git branch ${quote(branch)} ${state.tip}` : "";
    throw new GoalError(`The branch ${branch} is gone.${remedy}`);
  }
  const current = await currentBranch(store.root, ports.env);
  const began = state.origin.branch;
  const into = began && (await user.tipOf(began)) ? began : current;
  if (!into || into === branch)
    throw new GoalError(`Switch to the branch that ${branch} is to be merged into, and try again.`);
  if (into !== current) {
    const where = current ? `${current} is checked out` : "HEAD is detached, as during a rebase";
    throw new GoalError(
      `The goal began on ${into}, and now ${where}. To merge it there: git switch ${quote(into)}, and try again.`,
    );
  }
  if (await store.isBusyInPlace()) throw new GoalError(IN_USE);
  return { goal, ports, user, branch, into, base: await user.head(), tip };
}

type Outcome = Pick<Merge, "result" | "message"> & Partial<Merge>;

async function tryMerge(job: MergeJob, checkout: Repository): Promise<Outcome> {
  const { goal, ports, user, branch, into, base, tip } = job;
  if (await user.contains(tip, base))
    return { result: "already_merged", message: `${into} has all of ${branch} already.` };
  const again = `pi2 accept ${goal.id} --merge`;
  const onBranch = `git switch ${quote(branch)} && git merge ${quote(into)}`;

  const merged = await mergeIn(checkout, job);
  if ("conflicts" in merged) {
    const message = `${branch} conflicts with ${into}, in ${shortList(merged.conflicts)}. Resolve that on the branch (${onBranch}), commit, switch back, and then: ${again}`;
    return { result: "conflict", message };
  }
  const changed = (await changesBetween(checkout, base, merged.commit)).map(({ path }) => path);
  const isChanged = new Set(changed);
  const inTheWay = (await listChanges(user)).flatMap(({ path }) => (isChanged.has(path) ? path : []));
  if (inTheWay.length > 0) {
    const message = `You have uncommitted changes to ${shortList(inTheWay)}, which the merge would overwrite. Commit or stash them, and then: ${again}`;
    return { result: "uncommitted", message };
  }

  const checks = await checkMerged(job, checkout.root, changed);
  const failed = checks.filter(({ ok }) => !ok).map(({ name }) => name);
  if (failed.length > 0) {
    const message = `On ${branch} merged with ${into}, these checks fail: ${shortList(failed)}. Mend that on the branch (${onBranch}), commit, switch back, and then: ${again}`;
    return { result: "checks_failed", message, checks };
  }

  const only = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];
  // From the commit, since a check may have moved the checkout's HEAD.
  await checkout.git(["update-ref", "refs/pi2/merged", merged.commit]);
  await user.git(["fetch", ...only, "--", checkout.root, "refs/pi2/merged"]);
  return goal.store.whileInPlace(async (): Promise<Outcome> => {
    ports.signal.throwIfAborted();
    const now = await Promise.all([currentBranch(user.root, ports.env), user.head(), user.tipOf(branch)]);
    if (now.join() !== [into, base, tip].join()) {
      const message = `${now[2] === tip ? into : branch} has moved or was left while the checks ran, so they say nothing of it. To test it as it is now: ${again}`;
      return { result: "moved", message, checks };
    }
    const plainly = ["--quiet", "--no-squash", "--no-autostash", "--no-verify-signatures", "--no-overwrite-ignore"];
    try {
      await user.git(["merge", "--ff-only", ...plainly, merged.commit]);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      return { result: "uncommitted", message: `${messageOf(error)}\nPut that right, and then: ${again}`, checks };
    }
    return { result: "merged", message: `Merged ${branch} into ${into}. The checks pass on the result.`, checks };
  }, IN_USE);
}

/** Makes the checkout, with the merged files. The commit is the branch's own, if a fast-forward will do. */
async function mergeIn(checkout: Repository, job: MergeJob): Promise<{ commit: string } | { conflicts: string[] }> {
  const { goal, ports, user, into, base, tip } = job;
  const isAhead = await user.contains(base, tip);
  mkdirSync(dirname(checkout.root), { recursive: true });
  await user.clone(checkout.root);
  trustConfig(checkout.root);
  await checkout.git(["checkout", "--quiet", "--force", "-B", into, isAhead ? tip : base]);
  if (isAhead) return { commit: tip };
  try {
    await checkout.git(["merge", "--quiet", "--no-ff", "--no-commit", "--no-squash", "--no-verify-signatures", tip]);
  } catch (error) {
    const unmerged = (await checkout.git(["ls-files", "-z", "--unmerged"])).match(/(?<=\t)[^\0]+/g);
    if (!unmerged) throw error;
    return { conflicts: [...new Set(unmerged)] };
  }
  const message = mergeMessage(maskedWords(goal.state, ports.mask), into);
  const commit = await checkout.commitTree(
    await checkout.git(["write-tree"]),
    [base, tip],
    ports.mask?.(message) ?? message,
  );
  await checkout.git(["reset", "--quiet", "--hard", commit]);
  return { commit };
}

async function checkMerged(
  { goal, ports, base, into, branch }: MergeJob,
  root: string,
  changed: string[],
): Promise<Merge["checks"]> {
  const { spec, subfolder } = goal.state;
  const { env, signal, say } = ports;
  const commands = [...spec.until, ...spec.holdout];
  const options = { source: goal.store.root, target: root, env, commands, subfolder };
  say(`Testing ${branch} merged with ${into}, in a checkout of its own.`);
  const provided = await provision({ ...options, filesOnly: Boolean(spec.setup), signal });
  const where = { root, cwd: join(root, subfolder), env: provided.env };
  const inSandbox = <Result>(work: (exec: GoalAgent["exec"]) => Promise<Result>) =>
    ports.inSandbox(where, goal.folder, work);

  await inSandbox(async (exec) => {
    if (spec.setup) say(`Setting up: ${spec.setup}`);
    const failure =
      spec.setup && (await runSetup({ command: spec.setup, start: base }, { exec }, signal, { root, env }));
    signal.throwIfAborted();
    if (failure) throw new GoalError(failure);
    // The built files that were copied are of the user's source, and not of the merged one.
    const builds = nodeCommands(new Roots(goal.store.root, root), provided.paths, changed);
    await rebuild([...new Set([...(provided.prepare ?? []), ...builds])], { exec }, { cwd: root, signal });
  });
  const cause = await whyNotOwnCode({ ...options, provision: provided });
  if (cause) throw new GoalError(cause);

  const run = (command: string, exec: GoalAgent["exec"]) =>
    runCheck(command, { exec, signal, timeoutSeconds: spec.checkTimeoutSeconds });
  const checks: Merge["checks"] = [];
  await inSandbox(async (exec) => {
    for (const command of spec.until) {
      say(`Checking: ${command}`);
      const { name, ok, passed, failed, excerpt } = await run(command, exec);
      checks.push({ name, ok, passed, failed, excerpt });
    }
  });
  for (const [index, command] of spec.holdout.entries()) {
    const name = `holdout ${index + 1}`;
    say(`Checking: ${name}`);
    const { ok } = await inSandbox((exec) => run(command, exec));
    checks.push({ name, ok, passed: 0, failed: 0, excerpt: "" });
  }
  return checks;
}
