import { addSpend, type Jobs, RemoteDriver, type RunResult, type Spend } from "@pi2/goal/workflow";
import {
  ActivityFailure,
  type ActivityOptions,
  CancellationScope,
  condition,
  continueAsNew,
  rootCause,
  scheduleActivity,
  setHandler,
  sleep,
  startChild,
  workflowInfo,
} from "@temporalio/workflow";
import {
  closeSignal,
  type GoalInput,
  ledgerOf,
  ledgerQuery,
  mergeQueueOf,
  roundSignal,
  spentSignal,
  viewQuery,
} from "./protocol.ts";

/** A goal, from its start or a resume to its end. It completes with a result however the goal ends, also when it is cancelled. */
export function goal({ state, maxTimeMs, heartbeatSeconds }: GoalInput): Promise<RunResult> {
  const { cancelRequested } = CancellationScope.current();
  return CancellationScope.nonCancellable(async () => {
    const work = new CancellationScope();
    const driver = new RemoteDriver(state, jobsIn(work, heartbeatSeconds));
    const stop = (...ending: Parameters<RemoteDriver["stop"]>) => {
      driver.stop(...ending);
      work.cancel();
    };
    setHandler(viewQuery, (seen) => ({ ...driver.view, said: driver.view.said.slice(seen) }));
    cancelRequested.catch(() => stop());
    if (maxTimeMs) {
      const timeIsUp = () => stop({ outcome: "limit", reason: "The time of --max-time has run out." });
      // The wait for a first worker counts too.
      const left = workflowInfo().startTime.getTime() + maxTimeMs - Date.now();
      if (left > 0) sleep(left).then(timeIsUp);
      else timeIsUp();
    }

    const ledgerRun = await startChild(ledger, {
      workflowId: ledgerOf(workflowInfo().workflowId),
      args: [[["earlier", { usage: state.usage, cost: state.cost }]], []],
    });
    const result = await driver.run();
    await ledgerRun.signal(closeSignal);
    Object.assign(result.state, await ledgerRun.result());
    return result;
  });
}

/** What has begun in `work` can be cancelled. Merging and delivering what is finished cannot. */
function jobsIn(work: CancellationScope, heartbeatSeconds: number): Jobs {
  const long: ActivityOptions = {
    // A job waits out its provider's outages. That its worker is alive shows in the heartbeats.
    startToCloseTimeout: "7 days",
    heartbeatTimeout: heartbeatSeconds * 1000,
    cancellationType: "WAIT_CANCELLATION_COMPLETED",
    retry: { maximumAttempts: 12, maximumInterval: "2 minutes" },
  };
  const short = {
    ...long,
    startToCloseTimeout: "30 minutes",
    taskQueue: mergeQueueOf(workflowInfo().taskQueue),
  } as const;
  const job = <Name extends keyof Jobs>(name: Name, options: ActivityOptions) =>
    ((request: unknown) => {
      const start = () => scheduleActivity(name, [request], options);
      return (options === long ? work.run(start) : start()).catch((error: unknown) => {
        throw error instanceof ActivityFailure ? new Error(rootCause(error)) : error;
      });
    }) as Jobs[Name];
  return {
    baseline: job("baseline", long),
    lead: job("lead", long),
    task: job("task", long),
    check: job("check", long),
    review: job("review", long),
    merge: job("merge", short),
    deliver: job("deliver", short),
  };
}

/**
 * Totals the spend of every model reply. It is a workflow of its own so that it can continue as new at any time, which
 * the goal's cannot while tasks are running.
 */
export async function ledger(spentBefore: [string, Spend][], roundsBefore: [string, number][]): Promise<Spend> {
  const [spent, rounds] = [new Map(spentBefore), new Map(roundsBefore)];
  const total = () => [...spent.values()].reduce(addSpend);
  const priced = () => [...spent.values()].reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  const tokens = () => Object.values(total().usage).reduce((sum, count) => sum + count);
  let closed = false;
  setHandler(spentSignal, (attempt, spend) => void spent.set(attempt, spend));
  setHandler(roundSignal, (task, round) => void rounds.set(task, round));
  setHandler(closeSignal, () => {
    closed = true;
  });
  setHandler(ledgerQuery, () => ({ cost: total().cost, priced: priced(), tokens: tokens(), rounds: [...rounds] }));
  await condition(() => closed || workflowInfo().continueAsNewSuggested);
  return closed ? total() : continueAsNew<typeof ledger>([...spent], [...rounds]);
}
