// A failure at the baseline is what later counts as proof, so it is confirmed now. After the work, a run on the starting
// source would also have what the model has installed and built.
import { totalOf } from "../checks/report.ts";
import { type JudgedRun, type RunOptions, runChecks } from "./judged-run.ts";
import type { Guard } from "./options.ts";
import type { BaselineRun } from "./state.ts";

export type SteadyRun = JudgedRun & Pick<BaselineRun, "flaky">;

const MAX_RUNS = 3;
/** A slower check runs only twice. */
const QUICK_MS = 2000;

const failingIn = ({ report }: Pick<JudgedRun, "report">) => totalOf(report).failing ?? [];

/** Runs a check that has failed again, and resolves to the best of its runs. */
export async function repeatFailure(guard: Guard, first: JudgedRun, options: RunOptions): Promise<SteadyRun> {
  const { exitCode, timedOut, ms } = first.result;
  const { ran, unloaded } = totalOf(first.report);
  const doesNotCompile = ran === 0 && (unloaded > 0 || first.report.loadTrouble);
  if (exitCode === 0 || timedOut || first.onlyLints || doesNotCompile) return first;

  const runs = [first];
  while (runs.length < (ms < QUICK_MS ? MAX_RUNS : 2) && runs.at(-1)?.result.exitCode !== 0)
    runs.push(...(await runChecks(guard, options, [first.index])));
  const last = runs.at(-1) as JudgedRun;
  const passes = last.result.exitCode === 0;
  // Names may hold times and ports, and a runner that bails in a random order names a different real failure each time.
  const passedIn = (run: JudgedRun, name: string) =>
    !failingIn(run).includes(name) && (totalOf(run.report).names?.includes(name) ?? !run.report.stoppedEarly);
  const flaky = [...new Set(runs.flatMap(failingIn))].filter((name) => runs.some((run) => passedIn(run, name)));
  const wrote = [...new Set(runs.flatMap((run) => run.wrote))];
  return { ...(passes ? last : first), wrote, flaky: passes || flaky.length > 0 ? flaky : undefined };
}

/** The tests that failed in every run. */
export const steadyFailures = (run: BaselineRun) => failingIn(run).filter((name) => !run.flaky?.includes(name));

export const isOnlyFlaky = (run: BaselineRun) => run.flaky !== undefined && steadyFailures(run).length === 0;
