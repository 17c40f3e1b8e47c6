import { join } from "node:path";
import { listChanges } from "./git/changes.ts";
import { Repository } from "./git/repository.ts";
import { findLeftovers } from "./git/work-tree.ts";
import { Verifier } from "./guard/verifier.ts";
import { listed } from "./listed.ts";
import { isPlanPath } from "./plan/plan-file.ts";
import { courseOf, type Run } from "./round.ts";
import { runSetup } from "./setup-command.ts";
import type { GoalFile } from "./state.ts";
import { takeBaseline } from "./stock.ts";
import { GoalError } from "./worker.ts";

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
  status.start(verifier.protectedFiles);
  return verifier;
}

export async function baseline(run: Run): Promise<void> {
  const { file, site, verifier, status, ports } = run;
  if (site.checkout) await sayWhatIsLeftOut(new Repository(ports.root, ports.env), status);

  status.say("Running the checks for a baseline.");
  const verification = await verifier.baseline(ports.signal);
  ports.signal.throwIfAborted();
  // What the set-up and the checks have left is nobody's work, and goes into no commit.
  await site.checkout?.ignoreLeftovers();
  if (file.state.spec.parallel && !site.checkout) file.state.leftovers = await findLeftovers(site.root, ports.env);
  await takeBaseline(courseOf(run), verification);
}

export async function sayWhatIsLeftOut(repository: Repository, status: Run["status"]): Promise<void> {
  const left = (await listChanges(repository)).map(({ path }) => path).filter((path) => !isPlanPath(path));
  if (left.length > 0) status.say(`The branch starts from your last commit, without: ${listed([...new Set(left)])}`);
}

export async function resume({ file, site, status }: Run): Promise<void> {
  await site.checkout?.ignoreLeftovers();
  for (let rung = 0; rung < file.state.climbs; rung++) site.lead.climb();
  status.say(`Going on after round ${status.round}.`);
  const changed = await changedProtectedFiles(file, site.root);
  if (changed.length > 0) {
    status.say(
      `These protected files have changed, and will be put back: ${listed(changed)}. If you changed them, stop and start a new goal.`,
    );
  }
}

export async function changedProtectedFiles({ folder, state }: GoalFile, root: string): Promise<string[]> {
  return state.spec.allowTestChanges ? [] : Verifier.changedFiles(root, join(folder, "guard"));
}
