// Pure, like the scheduler and the monitor: the same code leads a goal on this machine and inside a durable workflow.
import type { Stop } from "@pi2/agent-core";
import type { Verification } from "./checks/result.ts";
import { remedyFor } from "./monitor.ts";
import type { Ending } from "./report.ts";
import type { GoalFile } from "./state.ts";
import type { Status } from "./status.ts";
import { takeStock } from "./stock.ts";

/** What a round's work came to, before its checks. */
export interface Work {
  /** The model cannot go on, whatever the checks say. */
  stop?: Stop;
  /** A turn of real work came to its end, or a task was merged. */
  worked: boolean;
  /** Protected files that were put back before the checks did it. */
  restored: Verification["restored"];
}

/** All that the rounds of a goal need from the world. */
export interface Course {
  file: Pick<GoalFile, "state" | "save">;
  status: Status;
  signal: Pick<AbortSignal, "aborted" | "throwIfAborted">;
  work(): Promise<Work>;
  verify(): Promise<Verification>;
  /** Names the files as they are now, if it can. */
  snapshot(): Promise<string | undefined>;
  /** Gets each round that is worth keeping. */
  commit?(message: string): Promise<unknown>;
  canClimb(): boolean;
  /** For a lead that outlasts a round. Any other finds its rung in the state. */
  climb?(): void;
}

export async function playRounds(course: Course): Promise<Ending> {
  const { file, status, signal } = course;
  const { state } = file;
  while (state.rounds.length <= state.spec.maxRounds) {
    status.round = state.rounds.length;
    status.say(`Round ${status.round} of ${state.spec.maxRounds}.`);
    const { stop, restored, worked } = await course.work();
    signal.throwIfAborted();
    const checked = await course.verify();
    signal.throwIfAborted();
    const verification = { ...checked, restored: [...restored, ...checked.restored] };

    // Checks that were green all along do not make up for work that was never finished.
    const done = verification.passed && (worked || !state.rounds[0]?.passed);
    // A turn that was cut short is no round, so a resume does it again.
    if (stop && !done && verification.restored.length === 0) return stop;
    await takeStock(course, verification);
    if (done) return { outcome: "done", reason: "All checks pass." };
    const ending = stop ?? applyRemedy(course);
    if (ending) return ending;
  }
  return { outcome: "limit", reason: "No rounds are left." };
}

function applyRemedy(course: Course): Stop | undefined {
  const { file, status } = course;
  const { monitor, spec, advice, climbs } = file.state;
  const remedy = remedyFor(monitor, spec.patience, course.canClimb());
  if (remedy === "stop") {
    return {
      outcome: "stuck",
      reason: `No progress, even with a new plan. The best was ${monitor.best?.round ? `round ${monitor.best.round}` : "the baseline"}.`,
    };
  }
  if (remedy === "climb") {
    course.climb?.();
    file.save({ monitor: { ...monitor, stale: 0 }, climbs: climbs + 1 });
  } else if (remedy === "replan") {
    status.say(`No progress in ${spec.patience} ${spec.patience === 1 ? "round" : "rounds"}. Asking for a new plan.`);
    file.save({ monitor: { ...monitor, stale: 0, replanned: true }, advice: [...advice, "replan"] });
  }
  return undefined;
}
