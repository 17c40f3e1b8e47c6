// The order of trials, and when to start no more.

/** Waits for every worker before it throws, so that nothing is left running. */
export async function inParallel<Item>(items: Iterable<Item>, jobs: number, work: (item: Item) => Promise<void>) {
  const queue = [...items];
  async function worker(): Promise<void> {
    for (let item = queue.shift(); item !== undefined; item = queue.shift()) {
      await work(item).catch((error: unknown) => {
        queue.length = 0;
        throw error;
      });
    }
  }
  const failure = (await Promise.allSettled(Array.from({ length: jobs }, worker))).find((one) => "reason" in one);
  if (failure) throw failure.reason;
}

export interface Plan<Trial> {
  /** The trials of one task and repeat, one for each variant. A group is begun only if all of it can be paid. */
  groups: Trial[][];
  jobs: number;
  /** What is left of the total budget, by what has been spent so far. */
  left(): number;
  /** The most that a trial may spend. */
  limitOf(trial: Trial): number;
  /** Resolves to why it was not scored, if it was not. */
  run(trial: Trial, onSpend: (cost: number) => void): Promise<string | undefined>;
  /** Trials of one kind that go unscored again and again end the run. */
  kindOf(trial: Trial): string;
  stopping: AbortSignal;
}

const UNSCORED_IN_A_ROW = 3;
/** For the rounding of sums of money. */
const SLACK = 1e-9;

/** Resolves to why it stopped early, if it did. */
export async function runGroups<Trial>(plan: Plan<Trial>): Promise<string | undefined> {
  const groups = plan.groups.filter((group) => group.length > 0);
  const admitted: Trial[] = [];
  /** What each trial that was admitted, and has not ended, may still spend. */
  const reserved = new Map<Trial, number>();
  const running = new Set<Promise<void>>();
  const unscored = new Map<string, number>();
  const errors: unknown[] = [];
  let trouble: string | undefined;

  function admitGroup(): void {
    const [group = []] = groups;
    const promised = [...reserved.values(), ...group.map(plan.limitOf)].reduce((total, cost) => total + cost, 0);
    if (promised > Math.max(0, plan.left()) + SLACK) return;
    groups.shift();
    for (const trial of group) reserved.set(trial, plan.limitOf(trial));
    admitted.push(...group);
  }

  async function run(trial: Trial): Promise<void> {
    const why = await plan.run(trial, (cost) => reserved.set(trial, Math.max(0, (reserved.get(trial) ?? 0) - cost)));
    const count = why ? (unscored.get(plan.kindOf(trial)) ?? 0) + 1 : 0;
    unscored.set(plan.kindOf(trial), count);
    if (count >= UNSCORED_IN_A_ROW)
      trouble ??= `${count} trials of ${plan.kindOf(trial)} in a row were not scored. ${why}`;
  }

  for (;;) {
    const mayStart = running.size < plan.jobs && !trouble && errors.length === 0 && !plan.stopping.aborted;
    if (mayStart && admitted.length === 0) admitGroup();
    const trial = mayStart ? admitted.shift() : undefined;
    if (trial !== undefined) {
      const done: Promise<void> = run(trial)
        .catch((error: unknown) => void errors.push(error))
        .finally(() => {
          reserved.delete(trial);
          running.delete(done);
        });
      running.add(done);
    } else if (running.size > 0) {
      await Promise.race(running);
    } else {
      break;
    }
  }
  if (errors.length > 0) throw errors[0];
  if (trouble || groups.length + admitted.length === 0) return trouble;
  return plan.stopping.aborted ? "You stopped it." : "What is left of --budget does not cover another task.";
}
