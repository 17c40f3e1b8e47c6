import type { Stop } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { playRounds } from "./course.ts";
import { type GoalEnd, goalEnd } from "./events.ts";
import { finish } from "./finish.ts";
import { planReader } from "./plan/plan-file.ts";
import type { Ending } from "./report.ts";
import { courseOf, type Run } from "./round.ts";
import { type GoalPorts, leave, openSite } from "./site.ts";
import { baseline, prepare, resume } from "./start.ts";
import type { GoalFile } from "./state.ts";
import type { Status } from "./status.ts";

/**
 * Works until the checks pass, or something else ends it; a goal that has rounds behind it goes on from there.
 * Rejects with a `GoalError` only before any model is asked.
 */
export async function runGoal(file: GoalFile, ports: GoalPorts, status: Status): Promise<GoalEnd> {
  const site = await openSite(file, ports);
  const plan = planReader(site.cwd);
  status.tasks = () => plan()?.tasks;
  if (file.state.outcome) file.save({ outcome: undefined });
  let run: Run | undefined;
  let ending: Ending;
  try {
    run = { file, site, status, ports, verifier: await prepare({ file, site, status, ports }) };
    await (file.state.rounds.length > 0 ? resume : baseline)(run);
    ending = await playRounds(courseOf(run));
  } catch (error) {
    if (file.state.rounds.length === 0 && !ports.signal.aborted) {
      await leave(site, file.state);
      throw error;
    }
    ending = ports.signal.aborted ? abortOf(ports.signal) : { outcome: "failed", reason: messageOf(error) };
  }

  return goalEnd(await finish({ file, site, ports, verifier: run?.verifier }, ending));
}

function abortOf({ reason }: AbortSignal): Ending {
  return (reason as { stop?: Stop }).stop ?? { outcome: "aborted", reason: "Interrupted." };
}
