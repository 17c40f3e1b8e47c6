import { fstatSync, lstatSync, rmSync } from "node:fs";
import { relative, resolve } from "node:path";
import { Budget, type Effect } from "@pi2/agent-core";
import { eventUsage } from "@pi2/agent-core/internal";
import type { GoalEnd } from "@pi2/goal";
import { addSpend, GoalError, GoalFile, type GoalSpec, runGoal, Status } from "@pi2/goal/internal";
import { markSpan } from "@pi2/session/internal";
import type { GoalInput, GoalLimits } from "../commands/goal.ts";
import type { Runtime } from "../runtime.ts";
import { UsageError } from "../usage-error.ts";
import { oneLine } from "../wording.ts";
import { announceEnd } from "./ending.ts";
import { checkoutsOf, latestGoal, newGoalFolder, whileLocked } from "./folders.ts";
import { succeedLastGoal } from "./last-goal.ts";
import { newSpec, withLimits } from "./spec.ts";
import { commandsOf, confinementOf, noteGoal, requirePermitted, workerOn } from "./workers.ts";

export async function startGoal(runtime: Runtime, input: GoalInput): Promise<GoalEnd> {
  const { places } = runtime.setup;
  const onCluster = runtime.options.goalCluster?.address !== undefined;
  const spec = newSpec(input, places.cwd, onCluster);
  const message = await succeedLastGoal(places, { inPlace: !onCluster && spec.branch === undefined });
  if (message) runtime.bus.emit({ type: "notice", message });
  const file = GoalFile.create(await newGoalFolder(places), {
    spec,
    subfolder: relative(places.root, places.cwd),
    session: runtime.journal.path,
    confinement: confinementOf(runtime),
  });
  return whileLocked(file.folder, () => drive(runtime, file, onCluster));
}

export async function resumeGoal(runtime: Runtime, limits: GoalLimits): Promise<GoalEnd> {
  const { places } = runtime.setup;
  return whileLocked(latestGoal(places).folder, () => {
    // Read again, since the process that had the lock may have gone on meanwhile.
    const file = latestGoal(places);
    const { spec, outcome, monitor, remote } = file.state;
    if (outcome === "done") throw new UsageError(`The last goal is done: ${oneLine(spec.goal)}`);
    const folder = resolve(places.root, file.state.subfolder);
    if (folder !== places.cwd) throw new UsageError(`The last goal works in ${folder}. Resume it from there.`);
    Object.assign(file.state, {
      spec: withLimits(spec, limits, places.cwd, remote !== undefined),
      // After being stuck, it gets its patience again.
      monitor: outcome === "stuck" ? { ...monitor, stale: 0 } : monitor,
      session: runtime.journal.path,
    });
    return drive(runtime, file, remote !== undefined);
  });
}

async function drive(runtime: Runtime, file: GoalFile, onCluster: boolean): Promise<GoalEnd> {
  try {
    if (!runtime.options.unattended) await permit(runtime, file.state.spec);
    const status = new Status(file.state, (event) => runtime.bus.emit(event));
    const run = onCluster ? (await import("./cluster.ts")).runOnCluster : runHere;
    const end = await run(runtime, file, status);
    await announceEnd(runtime, file.state.spec, end);
    return end;
  } catch (error) {
    throw error instanceof GoalError ? new UsageError(error.message) : error;
  } finally {
    // One that never got to its baseline must not stand in the way of resuming the one before it.
    const { rounds, remote, outcome } = file.state;
    const isUnderWay = remote && !outcome;
    if (rounds.length === 0 && !isUnderWay) {
      for (const folder of [file.folder, checkoutsOf(runtime.setup.places, file.folder)])
        rmSync(folder, { recursive: true, force: true });
    }
  }
}

async function runHere(runtime: Runtime, file: GoalFile, status: Status): Promise<GoalEnd> {
  const { spec } = file.state;
  const { places } = runtime.setup;
  const budget = spec.budget === undefined ? undefined : new Budget(spec.budget, file.state.cost ?? 0);
  const stopCounting = runtime.ledger.watch(budget, ({ usage, cost }) => {
    file.save(addSpend(file.state, { usage: eventUsage(usage), cost }));
    status.say();
  });
  try {
    const inPlace = spec.branch === undefined;
    const endSpan = inPlace ? await markSpan(runtime.agent, runtime.snapshots, file.folder) : undefined;
    const employer = { spec, folder: file.folder };
    const open = async (cwd: string, id?: string) => {
      const child = await runtime.inCheckout(cwd, id);
      return workerOn(child, employer, () => child.dispose());
    };
    const end = await runGoal(
      file,
      {
        ...{ root: places.root, env: runtime.commandEnvironment, checkouts: checkoutsOf(places, file.folder) },
        isOutput: (path) => path === spec.report || isStandardStream(path),
        signal: runtime.commandSignal,
        async openLead(cwd) {
          if (cwd || spec.parallel) await noteGoal(runtime, spec.goal);
          return cwd ? open(cwd) : workerOn(runtime, employer, async () => {});
        },
        openWorker: ({ cwd, id }) => open(cwd, id),
      },
      status,
    );
    await endSpan?.();
    return end;
  } finally {
    stopCounting();
  }
}

/** Away from the command line, a goal can do nothing that its session's mode would not allow the model. */
function permit(runtime: Runtime, spec: GoalSpec): Promise<void> {
  const { root } = runtime.setup.places;
  const effects: Effect[] = [
    ...commandsOf(spec, runtime),
    ...(spec.report ? [{ kind: "write", path: spec.report } as const] : []),
    ...(spec.branch || spec.parallel ? [{ kind: "run", command: "git commit", cwd: root } as const] : []),
  ];
  return requirePermitted(runtime, effects, runtime.commandSignal);
}

/** As with `pi2 --goal … > out.txt`. */
function isStandardStream(path: string): boolean {
  try {
    const { dev, ino } = lstatSync(path);
    return [fstatSync(1), fstatSync(2)].some((stream) => stream.dev === dev && stream.ino === ino);
  } catch {
    return false;
  }
}
