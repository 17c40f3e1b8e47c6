import { messageOf, type Stop } from "@pi2/agent-core";
import type { GoalEnd } from "./events.ts";
import { finish } from "./finish.ts";
import { remedyFor } from "./monitor.ts";
import type { Ending } from "./report.ts";
import { type Run, work } from "./round.ts";
import { type GoalPorts, leave, openSite } from "./site.ts";
import { baseline, prepare, resume } from "./start.ts";
import type { GoalFile } from "./state.ts";
import { Status } from "./status.ts";
import { takeStock } from "./stock.ts";

/**
 * Works until the checks pass, or something else ends it; a goal that has rounds behind it goes on from there.
 * Rejects with a `GoalError` only before any model is asked.
 */
export async function runGoal(
  file: GoalFile,
  ports: GoalPorts,
  status = new Status(file.state, ports.emit),
): Promise<GoalEnd> {
  const site = await openSite(file, ports);
  status.cwd = site.cwd;
  if (file.state.outcome) file.save({ outcome: undefined });
  let run: Run | undefined;
  let ending: Ending;
  try {
    run = { file, site, status, ports, verifier: await prepare({ file, site, status, ports }) };
    await (file.state.rounds.length > 0 ? resume : baseline)(run);
    ending = await rounds(run);
  } catch (error) {
    if (file.state.rounds.length === 0 && !ports.signal.aborted) {
      await leave(site, false);
      throw error;
    }
    ending = ports.signal.aborted ? abortOf(ports.signal) : { outcome: "failed", reason: messageOf(error) };
  }

  const report = await finish({ file, site, ports, verifier: run?.verifier }, ending);
  return {
    type: "goal_end",
    outcome: report.outcome,
    turn: report.rounds,
    usage: report.usage,
    cost_usd: report.cost_usd,
    report,
  };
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
