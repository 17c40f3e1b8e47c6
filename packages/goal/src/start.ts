import { rmSync } from "node:fs";
import { join } from "node:path";
import { listed } from "@pi2/ai/text";
import { whyCheckoutFails, whyNotOwnCode } from "./checkout/diagnose.ts";
import { rebuild } from "./checkout/rebuild.ts";
import { GoalError } from "./errors.ts";
import { listChanges } from "./git/changes.ts";
import { Repository } from "./git/repository.ts";
import { findLeftovers } from "./git/work-tree.ts";
import { isCode } from "./guard/conventions.ts";
import { recordInstalled } from "./guard/installed.ts";
import { Verifier } from "./guard/verifier.ts";
import { type StartingFiles, workAmong } from "./guard/work.ts";
import { type LocalRun, localRoundPorts } from "./local-rounds.ts";
import { isPlanPath } from "./plan/plan-file.ts";
import { asksForReviewer } from "./reviewer/reviews.ts";
import { recordBaseline } from "./rounds.ts";
import { runSetup } from "./setup-command.ts";
import type { Status } from "./status.ts";
import { changesSince } from "./workspace.ts";

/** Makes the workspace ready for the checks, and puts the guard in place. */
export async function prepare(run: Omit<LocalRun, "verifier">): Promise<Verifier> {
  const { goal, workspace, status, ports } = run;
  const { spec, origin } = goal.state;
  const { root, cwd, agent, checkout, branchGuard } = workspace;
  if (asksForReviewer(spec) && !agent.openReviewer)
    throw new GoalError("The goal asks for a reviewer, and its agent has no openReviewer.");
  if (spec.setup && workspace.isFresh) {
    status.say(`Setting up: ${spec.setup}`);
    const setup = { command: spec.setup, start: origin.commit };
    const failure = await runSetup(setup, agent, ports.signal, checkout && { root, env: ports.env });
    if (failure) throw new GoalError(failure);
  }
  const checkoutCause = await prepareCheckout(run);
  const installedRecord = join(goal.folder, "installed.json");
  if (workspace.isFresh && goal.state.rounds.length > 0) {
    // The record is of a checkout that is gone.
    rmSync(installedRecord, { force: true });
    await recordInstalled(root, installedRecord, ports.signal);
  }
  const verifier = await Verifier.open({
    ...spec,
    root,
    cwd,
    agent,
    folder: join(goal.folder, "guard"),
    start: startingFiles(run),
    env: ports.env,
    userBranch: branchGuard?.branch,
    requireBranch: branchGuard?.require,
    checkoutCause,
    installedRecord,
  });
  status.start(verifier.protectedFiles);
  return verifier;
}

/** Rejects if the checks would test the original. Resolves to what tells whether one fails because of the checkout. */
async function prepareCheckout({ goal, workspace, status, ports }: Omit<LocalRun, "verifier">) {
  const { root, agent, checkout, isFresh } = workspace;
  if (!checkout) return undefined;
  const { spec, subfolder } = goal.state;
  const { provision } = checkout;
  const options = { source: goal.store.root, target: root, provision, env: ports.env, subfolder };
  if (isFresh) {
    const failed = await rebuild(provision.prepare, agent, { cwd: root, signal: ports.signal });
    for (const command of failed) status.say(`In the checkout, \`${command}\` failed.`);
    for (const { path, reason } of spec.setup ? [] : provision.leftOut)
      status.say(`The checkout lacks ${path}, because ${reason}.`);
    const cause = await whyNotOwnCode({ ...options, commands: [...spec.until, ...spec.holdout] });
    if (cause) throw new GoalError(cause);
  }
  return (command: string, output: string) => whyCheckoutFails({ ...options, command, output });
}

function startingFiles({ goal, workspace, ports }: Omit<LocalRun, "verifier">): StartingFiles {
  const { root, agent, checkout } = workspace;
  return {
    async changes() {
      const changes = await changesSince(goal.state.snapshots.start, workspace, ports);
      const kept = checkout ? changes?.filter(({ isUntracked }) => !isUntracked) : changes;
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
  if (goal.spec.parallel && !checkout) goal.state.leftovers = await findLeftovers(root, ports.env);
  await recordBaseline(roundPorts, verification);
}

export async function sayWhatIsLeftOut(repository: Repository, status: Status): Promise<void> {
  const left = (await listChanges(repository)).map(({ path }) => path).filter((path) => !isPlanPath(path));
  if (left.length > 0) status.say(`The branch starts from your last commit, without: ${listed([...new Set(left)])}`);
}

export async function resume({ goal, workspace, verifier, status }: LocalRun): Promise<void> {
  await workspace.checkout?.ignoreLeftovers();
  for (let done = 0; done < goal.state.escalations; done++) workspace.agent.escalate?.();
  status.say(`Going on after round ${status.round}.`);
  const changed = await verifier.changedLockedFiles();
  if (changed.length > 0) {
    status.say(
      `These protected files have changed, and will be put back: ${listed(changed)}. If you changed them, resume with --unprotect, or start a new goal.`,
    );
  }
}
