import { join } from "node:path";
import { listChanges } from "./git/changes.ts";
import { Repository } from "./git/repository.ts";
import { findLeftovers } from "./git/work-tree.ts";
import { Verifier } from "./guard/verifier.ts";
import { isPlanPath } from "./plan/plan-file.ts";
import { listed } from "./prompts.ts";
import type { Run } from "./round.ts";
import { runSetup } from "./setup-command.ts";
import type { GoalFile } from "./state.ts";
import { takeStock } from "./stock.ts";
import { GoalError } from "./worker.ts";

const EXCERPT_LINES = 4;

/** Runs `--setup`, and puts the guard in place. */
export async function prepare({ file, site, status, ports }: Omit<Run, "verifier">): Promise<Verifier> {
  const { spec, origin } = file.state;
  const { root, cwd, lead, checkout } = site;
  if (spec.setup && site.isFresh) {
    status.say(`Setting up: ${spec.setup}`);
    const failure = await runSetup(
      { command: spec.setup, start: origin.commit },
      lead,
      ports.signal,
      checkout && { root, env: ports.env },
    );
    if (failure) throw new GoalError(failure);
  }
  const verifier = await Verifier.open({
    ...spec,
    ...{ root, cwd, exec: lead.exec, execApart: lead.execApart },
    folder: join(file.folder, "guard"),
    timeoutSeconds: spec.checkTimeoutSeconds,
  });
  ports.emit({
    type: "goal_start",
    goal: spec.goal,
    until: spec.until,
    max_turns: spec.maxRounds,
    protected: [...verifier.protectedFiles],
  });
  return verifier;
}

export async function baseline(run: Run): Promise<void> {
  const { file, site, verifier, status, ports } = run;
  const left = site.checkout
    ? (await listChanges(new Repository(ports.root, ports.env)))
        .map(({ path }) => path)
        .filter((path) => !isPlanPath(path))
    : [];
  if (left.length > 0) status.say(`The branch starts from your last commit, without: ${listed([...new Set(left)])}`);

  status.say("Running the checks for a baseline.");
  const { notes, ...verification } = await verifier.baseline(ports.signal);
  ports.signal.throwIfAborted();
  // What the set-up and the checks have left is nobody's work, and goes into no commit.
  await site.checkout?.ignoreLeftovers();
  if (file.state.spec.parallel && !site.checkout) file.state.leftovers = await findLeftovers(site.root, ports.env);
  await takeStock(run, verification);
  file.save({ snapshots: { ...file.state.snapshots, start: file.state.snapshots.best } });

  for (const note of notes) status.say(note);
  for (const { name, ok, passed, failed, excerpt } of verification.checks) {
    // A mistyped check looks like this, and is better seen now than after the rounds that it would cost.
    if (!ok && passed + failed <= 1 && excerpt)
      status.say(`\`${name}\` says: ${excerpt.trim().split("\n").slice(0, EXCERPT_LINES).join("\n  ")}`);
  }
  if (verification.passed)
    status.say("The checks already pass, so they cannot tell done from not done. Running one round anyway.");
}

export async function resume({ file, site, status }: Run): Promise<void> {
  await site.checkout?.ignoreLeftovers();
  for (let rung = 0; rung < file.state.climbs; rung++) site.lead.climb();
  status.say(`Going on after round ${status.round}.`);
  const changed = changedProtectedFiles(file, site.root);
  if (changed.length > 0) {
    status.say(
      `These protected files have changed, and will be put back: ${listed(changed)}. If you changed them, stop and start a new goal.`,
    );
  }
}

export function changedProtectedFiles({ folder, state }: GoalFile, root: string): string[] {
  return state.spec.allowTestChanges ? [] : Verifier.changedFiles(root, join(folder, "guard"));
}
