import { closeSync, constants, mkdirSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { Budget, type Effect, type Entry } from "@pi2/agent-core";
import { eventUsage, messageOf } from "@pi2/agent-core/internal";
import { GOAL_DEFAULTS, type GoalEnd, GoalError, GoalFile, type GoalSpec, runGoal } from "@pi2/goal";
import { Status } from "@pi2/goal/internal";
import { markSpan } from "@pi2/session/internal";
import { realPath } from "@pi2/tools/internal";
import lockfile from "proper-lockfile";
import type { GoalInput, GoalLimits } from "../commands/goal.ts";
import { foldersDownTo, type Places } from "../places.ts";
import type { Runtime } from "../runtime.ts";
import { UsageError } from "../usage-error.ts";
import { checkoutsOf, detachedRun, latestGoal, newGoalFolder, requireNoKilledGoal } from "./folders.ts";
import { commandsOf, confinementOf, noteGoal, requirePermitted, workerOn } from "./workers.ts";

/** On a cluster, the slots of its workers are the usual limit. */
const CLUSTER_WORKERS = 64;

export async function startGoal(runtime: Runtime, input: GoalInput): Promise<GoalEnd> {
  const { places } = runtime.setup;
  const { goal, until, holdout, protect, unprotect, setup, parallel, branch } = input;
  const given = defined({
    holdout,
    protect,
    unprotect,
    setup,
    parallel,
    branch,
    allowTestChanges: input.allow_test_changes,
  });
  const onCluster = runtime.options.goalCluster?.address !== undefined;
  const defaults = { ...GOAL_DEFAULTS, ...(onCluster && { workers: CLUSTER_WORKERS }) };
  const spec = { ...defaults, goal, until, ...given, ...limitsOf(input, runtime) };
  requireNoKilledGoal(places);
  const detached = detachedRun(places);
  if (detached) runtime.bus.emit({ type: "notice", message: detached });
  const file = GoalFile.create(newGoalFolder(places), {
    spec,
    subfolder: relative(places.root, places.cwd),
    session: runtime.journal.path,
    confinement: confinementOf(runtime),
  });
  try {
    return await drive(runtime, file, onCluster);
  } finally {
    // One that never got to its baseline must not stand in the way of resuming the one before it.
    const { rounds, remote, outcome } = file.state;
    const isUnderWay = remote && !outcome;
    if (rounds.length === 0 && !isUnderWay) rmSync(file.folder, { recursive: true, force: true });
  }
}

export async function resumeGoal(runtime: Runtime, limits: GoalLimits): Promise<GoalEnd> {
  const file = latestGoal(runtime.setup.places);
  const { spec, outcome, monitor } = file.state;
  if (outcome === "done") throw new UsageError(`The last goal is done: ${spec.goal}`);
  const folder = resolve(runtime.setup.places.root, file.state.subfolder);
  if (folder !== runtime.setup.places.cwd)
    throw new UsageError(`The last goal works in ${folder}. Resume it from there.`);
  // After being stuck, it gets its patience again.
  Object.assign(file.state, {
    spec: { ...spec, ...limitsOf(limits, runtime) },
    monitor: outcome === "stuck" ? { ...monitor, stale: 0 } : monitor,
  });
  Object.assign(file.state, { session: runtime.journal.path });
  return drive(runtime, file, file.state.remote !== undefined);
}

function limitsOf(
  { max_turns, budget, patience, check_timeout, workers, report, on_finish }: GoalLimits,
  { setup }: Runtime,
): Partial<GoalSpec> {
  const named = report && resolve(setup.places.cwd, report);
  if (named && statSync(named, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`The report needs a file, and ${named} is a folder.`);
  const path = named && join(realPath(dirname(named)), basename(named));
  return defined({
    maxRounds: max_turns,
    budget,
    patience,
    checkTimeoutSeconds: check_timeout,
    workers,
    report: path,
    onFinish: on_finish,
  });
}

function defined<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;
}

async function drive(runtime: Runtime, file: GoalFile, onCluster: boolean): Promise<GoalEnd> {
  if (!runtime.options.unattended) await permit(runtime, file.state.spec);
  const unlock = await lock(file);
  const status = new Status(file.state, (event) => runtime.bus.emit(event));
  try {
    const run = onCluster ? (await import("./cluster.ts")).runOnCluster : runHere;
    const end = await run(runtime, file, status);
    await finish(runtime, file.state.spec, end);
    return end;
  } catch (error) {
    throw error instanceof GoalError ? new UsageError(error.message) : error;
  } finally {
    await unlock();
  }
}

async function runHere(runtime: Runtime, file: GoalFile, status: Status): Promise<GoalEnd> {
  const { spec } = file.state;
  const { places } = runtime.setup;
  const budget = spec.budget === undefined ? undefined : new Budget(spec.budget, file.state.cost ?? 0);
  const stopCounting = runtime.ledger.watch(budget, (entry) => {
    count(file, entry);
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
        ...{ root: places.root, env: runtime.commandEnvironment, checkouts: checkoutsOf(places, file) },
        emit: (event) => runtime.bus.emit(event),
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

/** A lock that a killed process has left goes stale in a few seconds, which are waited for. */
async function lock({ folder }: GoalFile): Promise<() => Promise<void>> {
  const options = { stale: 5000, retries: { retries: 28, minTimeout: 250, maxTimeout: 250 }, onCompromised: () => {} };
  const unlock = await lockfile.lock(folder, options).catch(() => {
    throw new UsageError("That goal is still running in another process. Stop that one first.");
  });
  return () => unlock().catch(() => {});
}

function count(file: GoalFile, { usage, cost }: Extract<Entry, { type: "spend" }>): void {
  const total = { ...file.state.usage };
  for (const [name, tokens] of Object.entries(eventUsage(usage))) total[name as keyof typeof total] += tokens;
  file.save({ usage: total, cost: file.state.cost === null || cost === null ? null : file.state.cost + cost });
}

/** Neither the report nor the user's command can change the outcome any more, so their failures are notices. */
async function finish(
  { bus, toolbox, setup, journal }: Runtime,
  { report, onFinish }: GoalSpec,
  end: GoalEnd,
): Promise<void> {
  const notify = (message: string) => bus.emit({ type: "notice", message });
  journal.sync();
  end.report = JSON.parse(setup.redactor.redact(JSON.stringify(end.report)));
  try {
    if (report) writeReport(report, end, setup.places);
  } catch (error) {
    notify(`Cannot write the report: ${messageOf(error)}.`);
  }
  if (onFinish) {
    const facts = `set -- ${end.outcome}; export PI_GOAL_OUTCOME=${end.outcome} PI_GOAL_ROUNDS=${end.turn} PI_GOAL_COST=${end.cost_usd ?? ""}`;
    const { exitCode, output } = await toolbox.exec(`${facts}\n${onFinish}`, { unconfined: true });
    if (output.trim() || exitCode !== 0)
      notify(`${exitCode === 0 ? "" : `--on-finish failed (exit ${exitCode}). `}${output.trim()}`);
  }
  bus.emit(end);
}

/** pi2 writes it outside the sandbox, so it follows no link that the model may have put in the workspace. */
function writeReport(path: string, { report }: GoalEnd, { workspace }: Places): void {
  const exposed = workspace.some((root) => foldersDownTo(root, path).length > 0);
  if (exposed && realPath(path) !== path) throw new Error(`${path} now leads elsewhere, through a link`);
  mkdirSync(dirname(path), { recursive: true });
  const { O_WRONLY, O_CREAT, O_TRUNC, O_NOFOLLOW, O_NONBLOCK } = constants;
  const file = openSync(path, O_WRONLY | O_CREAT | O_TRUNC | (exposed ? O_NOFOLLOW | O_NONBLOCK : 0));
  writeFileSync(file, `${JSON.stringify(report, null, 2)}\n`);
  closeSync(file);
}
