import { join } from "node:path";
import { listed } from "@pi2/ai/text";
import { whyCheckoutFails, whyNotOwnCode } from "./checkout/diagnose.ts";
import { rebuild } from "./checkout/rebuild.ts";
import { GoalError } from "./errors.ts";
import { listChanges } from "./git/changes.ts";
import { Repository } from "./git/repository.ts";
import { findLeftovers } from "./git/work-tree.ts";
import { isCode } from "./guard/conventions.ts";
import { recordInstalledAnew } from "./guard/installed.ts";
import type { VerifierOptions } from "./guard/options.ts";
import { Verifier } from "./guard/verifier.ts";
import { type StartingFiles, workAmong } from "./guard/work.ts";
import { type LocalRun, localRoundPorts } from "./local-rounds.ts";
import { isPlanPath } from "./plan/plan-file.ts";
import { asksForReviewer } from "./reviewer/reviews.ts";
import { recordBaseline } from "./rounds.ts";
import { runSetup } from "./setup-command.ts";
import type { Status } from "./status.ts";
import type { StoredGoal } from "./stored-goal.ts";
import { changesSince } from "./workspace.ts";

/** Makes the workspace ready for the checks, and puts the guard in place. */
export async function prepare(run: Omit<LocalRun, "verifier">): Promise<Verifier> {
  const { goal, workspace, status, ports } = run;
  const { spec, origin } = goal.state;
  const { root, agent, checkout } = workspace;
  if (asksForReviewer(spec) && !agent.openReviewer)
    throw new GoalError("The goal asks for a reviewer, and its agent has no openReviewer.");
  if (spec.setup && workspace.isFresh) {
    status.say(`Setting up: ${spec.setup}`);
    const setup = { command: spec.setup, start: origin.commit };
    const failure = await runSetup(setup, agent, ports.signal, checkout && { root, env: ports.env });
    if (failure) throw new GoalError(failure);
  }
  const checkoutCause = await prepareCheckout(run);
  // The record is of another checkout.
  if (workspace.isFresh && goal.state.rounds.length > 0)
    await recordInstalledAnew(root, installedRecordOf(goal), ports.signal);
  const verifier = await openVerifier(run, checkoutCause);
  status.start(verifier.protectedFiles);
  return verifier;
}

export const installedRecordOf = ({ folder }: StoredGoal) => join(folder, "installed.json");

export function openVerifier(
  run: Omit<LocalRun, "verifier">,
  checkoutCause?: VerifierOptions["checkoutCause"],
): Promise<Verifier> {
  const { goal, workspace, ports } = run;
  const { root, cwd, agent, branchGuard } = workspace;
  return Verifier.open({
    ...goal.spec,
    root,
    cwd,
    agent,
    folder: join(goal.folder, "guard"),
    goalFolder: goal.folder,
    start: startingFiles(run),
    env: ports.env,
    userBranch: branchGuard?.branch,
    requireBranch: branchGuard?.require,
    checkoutCause,
    installedRecord: installedRecordOf(goal),
  });
}

/** Rejects if the checks would test the original. Resolves to what tells whether one fails because of the checkout. */
async function prepareCheckout({ goal, workspace, status, ports }: Omit<LocalRun, "verifier">) {
  const { root, agent, provision, isFresh } = workspace;
  if (!provision) return undefined;
  const { spec, subfolder } = goal.state;
  const options = { source: goal.store.root, target: root, provision, env: ports.env, subfolder };
  if (isFresh) {
    const failed = await rebuild(provision.prepare, agent, { cwd: root, signal: ports.signal });
    for (const command of failed) status.say(`In the checkout, \`${command}\` failed.`);
    for (const { path, reason } of spec.setup ? [] : provision.leftOut)
      status.say(`The checkout lacks ${path}, because ${reason}.`);
    // An attempt that begins with a baseline is a copy of a checkout that has been examined.
    const isExamined = !workspace.checkout && goal.state.rounds.length > 0;
    const cause = !isExamined && (await whyNotOwnCode({ ...options, commands: [...spec.until, ...spec.holdout] }));
    if (cause) throw new GoalError(cause);
  }
  return (command: string, output: string) => whyCheckoutFails({ ...options, command, output });
}

export function startingFiles({ goal, workspace, ports }: Omit<LocalRun, "verifier">): StartingFiles {
  const { root, agent } = workspace;
  return {
    async changes() {
      const changes = await changesSince(goal.state.snapshots.start, workspace, ports);
      const kept = goal.spec.branch === undefined ? changes : changes?.filter(({ isUntracked }) => !isUntracked);
      return kept && workAmong(kept, root, goal.state.byproducts);
    },
    extract: (paths, folder) =>
      agent.snapshots.extract(
        goal.state.snapshots.start ?? "",
        paths.map((path) => join(root, path)),
        folder,
      ),
  };
}

export async function takeBaseline(run: LocalRun): Promise<void> {
  const { goal, workspace, verifier, status, ports } = run;
  const { root, checkout } = workspace;
  const roundPorts = localRoundPorts(run);
  if (checkout) await sayWhatIsLeftOut(new Repository(goal.store.root, ports.env), status);

  status.say("Running the checks for a baseline.");
  const before = await roundPorts.snapshot();
  const verification = await verifier.baseline(ports.signal);
  ports.signal.throwIfAborted();
  // Source that a formatter among the checks has rewritten is still source.
  const written = workAmong((await changesSince(before, workspace, ports)) ?? [], root);
  goal.state.byproducts = written
    .filter(({ path, change }) => change !== "changed" || !isCode(path))
    .map(({ path }) => path);
  // Files left by the set-up and the checks go into no commit.
  await checkout?.ignoreLeftovers();
  if (goal.spec.parallel && !checkout) {
    goal.state.leftovers = await findLeftovers(root, ports.env);
    goal.state.leadFiles = { own: [] };
  }
  await recordBaseline(roundPorts, verification);
}

export async function sayWhatIsLeftOut(repository: Repository, status: Status): Promise<void> {
  const left = (await listChanges(repository)).map(({ path }) => path).filter((path) => !isPlanPath(path));
  if (left.length > 0) status.say(`The branch starts from your last commit, without: ${listed([...new Set(left)])}`);
}

export async function resume({ goal, workspace, verifier, status }: LocalRun): Promise<void> {
  await workspace.checkout?.ignoreLeftovers();
  const model = goal.state.attempts?.summaries.find(({ kept }) => kept)?.model;
  if (model) workspace.agent.useModel?.(model);
  for (let done = 0; done < goal.state.escalations; done++) workspace.agent.escalate?.();
  status.say(`Going on after round ${status.round}.`);
  const changed = await verifier.changedLockedFiles();
  if (changed.length > 0) {
    status.say(
      `These protected files have changed, and will be put back: ${listed(changed)}. If you changed them, resume with --unprotect, or start a new goal.`,
    );
  }
}
