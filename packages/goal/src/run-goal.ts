import { join } from "node:path";
import { Budget, eventUsage, type SpendEntry, TokenBudget } from "@pi2/agent-core";
import { messageOf, totalTokens } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { shortList } from "@pi2/ai/text";
import { needsAttempts } from "./attempts/record.ts";
import { explainFullDisk, reserveSpace } from "./disk-space.ts";
import { GoalError } from "./errors.ts";
import { type GoalEnd, goalEnd } from "./events.ts";
import { type EndingRun, finish } from "./finish.ts";
import { Verifier } from "./guard/verifier.ts";
import { localRoundPorts } from "./local-rounds.ts";
import { waitOutOutages } from "./outages.ts";
import { planReader } from "./plan/plan-file.ts";
import type { GoalPorts } from "./ports.ts";
import { abortOf, type Ending, reportOf } from "./report.ts";
import { lastReview } from "./reviewer/reviews.ts";
import { runRounds } from "./rounds.ts";
import { changedSpec, type GoalChanges } from "./spec.ts";
import { prepare, resume, takeBaseline } from "./start.ts";
import { addSpend } from "./state.ts";
import { Status } from "./status.ts";
import { StoredGoal } from "./stored-goal.ts";
import { closeWorkspace, openWorkspace } from "./workspace.ts";

/** The set-up or the baseline has shown that the goal cannot work as it was given. */
export class BaselineError extends GoalError {
  /** How it ended, for whoever waits for a report. */
  readonly end: GoalEnd;

  constructor(goal: StoredGoal, reason: string) {
    super(reason);
    this.end = goalEnd(reportOf(goal.state, { outcome: "failed", reason }, { changed: [], ignored: [] }));
  }
}

/**
 * Works until the goal is done, or something else ends it. One that has run before goes on from there, with `changes`.
 * Rejects with a `GoalError` only before any model is asked.
 */
export function runGoal(goal: StoredGoal, ports: GoalPorts, changes: GoalChanges = {}): Promise<GoalEnd> {
  return whileRunning(goal, changes, ports.env, () => {
    if (goal.state.remote) throw new GoalError(`That goal runs on a cluster. Go on with it by: pi2 resume ${goal.id}`);
    const run = () => runHere(goal, ports);
    return goal.spec.branch === undefined ? goal.store.whileInPlace(run) : run();
  });
}

/** Runs `action` with the goal locked, and ready to go on. */
export function whileRunning(
  goal: StoredGoal,
  changes: GoalChanges,
  env: GoalPorts["env"],
  action: () => Promise<GoalEnd>,
): Promise<GoalEnd> {
  return goal.store.whileLocked(goal, async () => {
    const { state } = goal;
    const { spec, outcome, monitor } = state;
    if (outcome === "done") throw new GoalError(`That goal is done. To see it: pi2 show ${goal.id}`);
    state.spec = changedSpec(spec, changes);
    // Resuming a stuck goal resets its count of rounds without progress.
    if (outcome === "stuck") state.monitor = { ...monitor, stale: 0 };
    if (outcome === "blocked") state.advice = [...state.advice, "resumed"];
    if (outcome === "review") {
      const { keepGreen, allowTestChanges, unprotect } = changes;
      const isUnreviewed = state.spec.reviewer !== spec.reviewer || lastReview(state)?.verdict === "none";
      state.judgeAgain = Boolean(keepGreen || allowTestChanges || unprotect?.length || isUnreviewed);
    }
    await goal.store.removeOld(env);
    try {
      return await action();
    } finally {
      // One that never got its baseline must not stand in the way of resuming the one before it.
      const isOnCluster = goal.state.remote && !goal.outcome;
      if (goal.state.rounds.length === 0 && !isOnCluster) await goal.store.remove(goal);
    }
  });
}

async function runHere(goal: StoredGoal, given: GoalPorts): Promise<GoalEnd> {
  const status = new Status(goal.state, (event) => given.onEvent?.(event));
  const isNew = goal.state.rounds.length === 0;
  if (isNew) await checkPreviousGoal(goal, status);
  const { hooks, stopCounting } = countSpend(goal, given, status);
  const signal = given.signal ?? new AbortController().signal;
  const ports = { ...given, signal, hooks: () => [waitOutOutages(), ...hooks] };
  const release = reserveSpace(goal.folder);
  try {
    const workspace = await openWorkspace(goal, ports);
    const plan = planReader(workspace.cwd);
    status.tasks = () => plan()?.tasks;
    const opened = { goal, workspace, status, ports };
    let last: EndingRun = opened;
    let ending: Ending;
    try {
      if (!isNew) goal.save({ outcome: undefined, uncommitted: undefined });
      const attempted = needsAttempts(goal.state)
        ? await (await import("./attempts/run-attempts.ts")).runAttempts(opened)
        : undefined;
      if (attempted?.ending) {
        last = { ...opened, verifier: attempted.verifier, isUntouched: true };
        ending = attempted.ending;
      } else {
        const run = { ...opened, verifier: attempted?.verifier ?? (await prepare(opened)) };
        last = run;
        if (!attempted) await (isNew ? takeBaseline : resume)(run);
        ending = await runRounds(localRoundPorts(run));
      }
    } catch (error) {
      ending = ports.signal.aborted ? abortOf(ports.signal) : { outcome: "failed", reason: messageOf(error) };
      if (error instanceof GoalError && goal.state.rounds.length === 0 && !ports.signal.aborted) {
        await closeWorkspace(workspace, goal.state);
        throw new BaselineError(goal, explainFullDisk(ending).reason);
      }
    }
    release();
    return goalEnd(await finish(last, explainFullDisk(ending)));
  } finally {
    release();
    stopCounting();
  }
}

function countSpend(goal: StoredGoal, { watchSpend }: GoalPorts, status: Status) {
  const { spec, cost, usage } = goal.state;
  const budget = spec.budget === undefined ? undefined : new Budget(spec.budget, cost ?? 0);
  const { maxTokensTotal } = spec;
  const tokens = maxTokensTotal === undefined ? undefined : new TokenBudget(maxTokensTotal, totalTokens(usage));
  const onSpend = (entry: SpendEntry) => {
    Object.assign(goal.state, addSpend(goal.state, { usage: eventUsage(entry.usage), cost: entry.cost }));
    // If it cannot be stored, neither can the round, and that ends the goal.
    orNothing(() => goal.save());
    status.say();
  };
  if (!watchSpend)
    return { hooks: [budget, tokens, { onSpend }].filter((hook) => hook !== undefined), stopCounting() {} };
  const stops = [watchSpend(budget, onSpend), tokens && watchSpend(tokens, () => {})];
  return { hooks: [], stopCounting: () => void stops.map((stop) => stop?.()) };
}

const workedInPlace = ({ spec, state }: StoredGoal) => spec.branch === undefined && state.rounds.length > 0;

/** A goal that was killed may have left a test weakened, which a new one would take for its baseline. Says so once. */
async function checkPreviousGoal({ store, spec }: StoredGoal, status: Status): Promise<void> {
  if (spec.branch !== undefined) return;
  const previous = store.readAll().find((goal) => !(goal instanceof StoredGoal) || workedInPlace(goal));
  if (!previous || (previous instanceof StoredGoal && (previous.outcome || needsAttempts(previous.state)))) return;
  const unreadable = () =>
    void status.say(
      "The last goal's records are damaged or from a newer pi2, and are left alone. If it was killed, see that it left your tests as they were.",
    );
  if (!(previous instanceof StoredGoal)) return unreadable();
  const changed = await Verifier.changedFiles(store.root, join(previous.folder, "guard")).catch(unreadable);
  if (!changed?.length || previous.spec.allowTestChanges) return;
  previous.save({ outcome: "aborted" });
  throw new GoalError(
    `The last goal did not finish, and protected files differ from its start: ${shortList(changed)}. To have them judged, run pi2 resume ${previous.id}. If they are as you want them, run this again.`,
  );
}
