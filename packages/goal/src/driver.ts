import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { messageOf, type Stop } from "@pi2/agent-core";
import type { Verification } from "./checks/result.ts";
import type { GoalEnd } from "./events.ts";
import { Verifier } from "./guard/verifier.ts";
import { observe, remedyFor } from "./monitor.ts";
import { listed } from "./prompts.ts";
import { type Ending, reportOf } from "./report.ts";
import { type Run, work } from "./round.ts";
import { type GoalPorts, openSite, type Site } from "./site.ts";
import type { GoalFile } from "./state.ts";
import { Status } from "./status.ts";
import { GoalError } from "./worker.ts";

const SETUP_TIMEOUT_SECONDS = 1800;

/**
 * Works until the checks pass, or something else ends it; a goal that has rounds behind it goes on from there.
 * Rejects with a `GoalError` only before any model is asked.
 */
export async function runGoal(
  file: GoalFile,
  ports: GoalPorts,
  status = new Status(file.state, ports.emit),
): Promise<GoalEnd> {
  const site = await openSite(file.state, ports);
  status.cwd = site.cwd;
  if (file.state.outcome) file.save({ outcome: undefined });
  let run: Run | undefined;
  let ending: Ending;
  try {
    run = { file, site, status, ports, verifier: await prepare(file, site, status, ports) };
    await baseline(run);
    ending = await rounds(run);
  } catch (error) {
    if (file.state.rounds.length === 0 && !ports.signal.aborted) {
      await leave(site, false);
      throw error;
    }
    ending = ports.signal.aborted ? abortOf(ports.signal) : { outcome: "failed", reason: messageOf(error) };
  }

  const files = {
    changed: await changedFiles(file, site),
    test_changes: file.state.spec.allowTestChanges ? await run?.verifier.testChanges() : undefined,
  };
  const kept = await leave(site, true);
  rmSync(ports.checkouts, { recursive: true, force: true });
  file.save({ outcome: ending.outcome, kept: [...new Set([...file.state.kept, ...(kept ? [kept] : [])])] });
  const report = reportOf(file.state, ending, files);
  return {
    type: "goal_end",
    outcome: report.outcome,
    turn: report.rounds,
    usage: report.usage,
    cost_usd: report.cost_usd,
    report,
  };
}

async function prepare(
  file: GoalFile,
  { root, cwd, lead, checkout }: Site,
  status: Status,
  { signal, emit }: GoalPorts,
): Promise<Verifier> {
  const { spec, isSetUp } = file.state;
  // A checkout is made anew for a resume.
  if (spec.setup && (!isSetUp || checkout)) {
    status.say(`Setting up: ${spec.setup}`);
    const { exitCode, output } = await lead.exec(spec.setup, {
      unconfined: true,
      timeoutSeconds: SETUP_TIMEOUT_SECONDS,
      maxBytes: 4000,
      signal,
    });
    if (exitCode !== 0) throw new GoalError(`The set-up command failed: ${spec.setup}\n${output}`.trim());
    file.state.isSetUp = true;
  }
  const verifier = await Verifier.open({
    ...spec,
    ...{ root, cwd, exec: lead.exec, execApart: lead.execApart },
    folder: join(file.folder, "guard"),
    timeoutSeconds: spec.checkTimeoutSeconds,
  });
  emit({
    type: "goal_start",
    goal: spec.goal,
    until: spec.until,
    max_turns: spec.maxRounds,
    protected: [...verifier.protectedFiles],
  });
  return verifier;
}

async function baseline(run: Run): Promise<void> {
  const { file, verifier, status, ports } = run;
  if (file.state.rounds.length > 0) {
    for (let rung = 0; rung < file.state.climbs; rung++) run.site.lead.climb();
    return status.say(`Going on after round ${status.round}.`);
  }
  status.say("Running the checks for a baseline.");
  const { notes, ...verification } = await verifier.baseline(ports.signal);
  ports.signal.throwIfAborted();
  await takeStock(run, verification);
  file.save({ snapshots: { ...file.state.snapshots, start: file.state.snapshots.best } });
  for (const note of notes) status.say(note);
  if (verification.passed)
    status.say("The checks already pass, so they cannot tell done from not done. Running one round anyway.");
}

async function rounds(run: Run): Promise<Ending> {
  const { file, status, verifier, ports } = run;
  const { state } = file;
  while (state.rounds.length <= state.spec.maxRounds) {
    status.round = state.rounds.length;
    status.say(`Round ${status.round} of ${state.spec.maxRounds}.`);
    const { stop, restored, worked } = await work(run);
    ports.signal.throwIfAborted();
    const checked = await verifier.verify(ports.signal);
    ports.signal.throwIfAborted();
    const verification = { ...checked, restored: [...restored, ...checked.restored] };

    // Checks that were green all along do not make up for work that was never finished.
    const done = verification.passed && (worked || !state.rounds[0]?.passed);
    // A turn that was cut short is no round, so a resume does it again.
    if (stop && !done && verification.restored.length === 0) return stop;
    await takeStock(run, verification);
    if (done) return { outcome: "done", reason: "All checks pass." };
    const ending = stop ?? applyRemedy(run);
    if (ending) return ending;
  }
  return {
    outcome: "limit",
    reason: "No rounds are left.",
  };
}

/** Records a round's checks, and keeps its files if it is the best so far. */
async function takeStock({ file, site, status }: Run, verification: Verification): Promise<void> {
  const { state } = file;
  const round = state.rounds.length;
  const { monitor, progress, trend } = observe(state.monitor, {
    round,
    checks: verification.checks,
    verifiedTasks: state.verified.length,
  });
  const best =
    trend === "better"
      ? await site.lead.snapshots.take().then(
          ({ id }) => id,
          () => undefined,
        )
      : state.snapshots.best;
  if (round > 0 && (verification.passed || trend === "better" || (progress && trend === "same"))) {
    await site.checkout?.commit(`${state.spec.goal.split("\n")[0]?.slice(0, 60)} (round ${round})`);
  }
  const earlier = state.rounds.map((old) => ({
    ...old,
    checks: old.checks.map((check) => ({ ...check, excerpt: "" })),
  }));
  file.save({
    rounds: [...earlier, verification],
    monitor,
    snapshots: { ...state.snapshots, best },
    advice: trend === "worse" && best ? ["regressed"] : [],
  });

  const { checks, restored, setAside, objections } = verification;
  if (restored.length > 0) status.say(`Put back protected files: ${listed(restored.map(({ path }) => path))}`);
  if (setAside.length > 0)
    status.say(`Also ran without these new files, which alter how tests run: ${listed(setAside)}`);
  for (const objection of objections) status.say(objection);
  const note = round > 0 && trend === "worse" ? `, worse than round ${monitor.best?.round}` : "";
  status.say(
    `${round ? `Round ${round}` : "Baseline"}: ${checks.filter(({ ok }) => ok).length} of ${checks.length} checks pass${note}.`,
  );
}

function applyRemedy({ file, site: { lead }, status }: Run): Stop | undefined {
  const { monitor, spec, advice, climbs } = file.state;
  const remedy = remedyFor(monitor, spec.patience, lead.canClimb());
  if (remedy === "stop") {
    return {
      outcome: "stuck",
      reason: `No progress, even with a new plan. The best was ${monitor.best?.round ? `round ${monitor.best.round}` : "the baseline"}.`,
    };
  }
  if (remedy === "climb") {
    lead.climb();
    file.save({ monitor: { ...monitor, stale: 0 }, climbs: climbs + 1 });
  } else if (remedy === "replan") {
    status.say(`No progress in ${spec.patience} ${spec.patience === 1 ? "round" : "rounds"}. Asking for a new plan.`);
    file.save({ monitor: { ...monitor, stale: 0, replanned: true }, advice: [...advice, "replan"] });
  }
  return undefined;
}

function abortOf({ reason }: AbortSignal): Ending {
  return (reason as { stop?: Stop }).stop ?? { outcome: "aborted", reason: "Interrupted." };
}

async function changedFiles({ state: { snapshots } }: GoalFile, { root, lead }: Site) {
  try {
    const changes = snapshots.start
      ? await lead.snapshots.changes(snapshots.start, (await lead.snapshots.take()).id)
      : [];
    return changes.flatMap(({ path, change }) => (change === "unsaved" ? [] : { path: relative(root, path), change }));
  } catch {
    // The user has been told that there are no snapshots here.
    return [];
  }
}

/** Resolves to the branch that holds work which was never committed. */
async function leave({ lead, checkout }: Site, keepUnmerged: boolean): Promise<string | undefined> {
  await lead.close();
  return checkout?.remove({ keepUnmerged });
}
