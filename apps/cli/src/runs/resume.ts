import { setTimeout as sleep } from "node:timers/promises";
import { isUnderWay, type RunInfo, type Runs } from "@pi2/host/runs";
import { MODES, UsageError } from "@pi2/sdk";
import { findPlaces } from "@pi2/sdk/manage";
import type { Flags } from "../flags.ts";
import type { FrontEnd } from "../front-end.ts";
import type { Output } from "../output.ts";
import { run } from "../run.ts";
import { runsOf } from "../run-state.ts";
import { connect } from "./commands.ts";

const CLOSING_MS = 1000;
const GO_ON = "You were stopped before you had finished. Check how far you got, and go on with the task.";

/** `pi2 resume`. Resolves to the exit code. */
export async function resume(reference: string, given: Flags, output: Output): Promise<number> {
  const runs = runsOf(given);
  const found = await runs.find(reference);
  const { id, kind, state, project } = found;
  if (isUnderWay(found) && runs.isHosted(found))
    throw new UsageError(`The run ${id} is still running in another process. See it with: pi2 attach ${id}`);
  if (kind === "session" && (state === "done" || state === "discarded"))
    throw new UsageError(`The run ${id} is ${state}. To go on with its conversation: pi2 attach ${id}`);
  if (kind === "goal" && state === "discarded") throw new UsageError(`The run ${id} is discarded.`);
  if (kind === "goal" && found.trend.length === 0 && !(await runs.isStored(found)))
    throw new UsageError(`The goal ${id} ended before its baseline, so nothing was done. Start it again with --goal.`);
  // Its process stays, and has the session open, for as long as someone looks.
  const client = await connect(runs, found);
  if (client && (await Promise.race([client.closed, sleep(CLOSING_MS, "stays")])) === "stays")
    throw new UsageError(`A console is still attached to the run ${id}, or a page is. Leave that, and try again.`);
  const elsewhere = project === findPlaces(given.directory ?? ".", [], process.env).root ? {} : { directory: project };
  const flags: Flags =
    kind === "goal"
      ? { ...given, ...elsewhere }
      : { ...reopening(found, runs, given), "resume-goal": undefined, print: GO_ON };
  if (flags.detach) return (await import("./detach.ts")).detach({ flags, id }, output);
  return run(flags, output, kind === "goal" ? { goalId: id } : { adapt: (front) => asRun(front, id) });
}

/** The flags that open a run's session, with its earlier restrictions. As for a goal, `yolo` has to be given again. */
export function reopening(found: RunInfo, runs: Runs, flags: Flags): Flags {
  if (!found.session) throw new UsageError(`The run ${found.id} kept no session. See: pi2 show ${found.id}`);
  const { cwd = found.project, mode, deny = [], sandbox } = runs.confinementOf(found) ?? {};
  return {
    ...flags,
    directory: cwd,
    resume: found.session,
    mode: flags.mode ?? MODES.find((each) => each === mode && each !== "yolo"),
    deny: [...new Set([...deny, ...(flags.deny ?? [])])],
    sandbox: flags.sandbox ?? (sandbox || undefined),
  };
}

/** Makes a run of the front end's one turn. */
export function asRun(front: FrontEnd, id?: string): FrontEnd {
  return {
    ...front,
    async run(session, controls) {
      const host = await session.runHost();
      return host.during(() => front.run(session, controls), id);
    },
  };
}
