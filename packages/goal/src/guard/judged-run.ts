import { excerptOf } from "../checks/excerpt.ts";
import { totalOf } from "../checks/report.ts";
import type { CheckResult, Verification } from "../checks/result.ts";
import { type CheckRun, observe } from "../checks/run-check.ts";
import { disguised, judge, missingFrom } from "./judge.ts";
import type { Newcomers } from "./newcomers.ts";
import type { VerifierOptions } from "./options.ts";
import { reachOf } from "./reach.ts";
import type { GuardState } from "./state.ts";

export interface JudgedRun extends CheckRun {
  command: string;
  objections: string[];
  /** The tests of the start ran and passed, whatever else made the command fail. */
  testsHeld: boolean;
}

/** Runs and judges one check. `index` counts through `until` and then `holdout`. */
export async function runJudged(
  index: number,
  { options, state, newcomers }: { options: VerifierOptions; state: GuardState; newcomers?: Newcomers },
  signal: AbortSignal,
): Promise<JudgedRun> {
  const { until, holdout, cwd, timeoutSeconds } = options;
  const command = [...until, ...holdout][index] ?? "";
  const isHoldout = index >= until.length;
  const exec = isHoldout ? options.execApart : options.exec;
  const reach = reachOf(command, cwd);
  const run = await observe(command, { exec, cwd, timeoutSeconds, signal }, reach.askable);
  const report = isHoldout ? disguised(run.report) : run.report;
  const reasons = judge({
    report,
    reach,
    cwd,
    baseline: state.baseline?.runs[index],
    start: { hadTests: state.hadTests, hadSkips: state.hadSkips, wasIdle: state.wasIdle[index] ?? false },
    skipMarks: newcomers?.skipMarks ?? 0,
    lostInlineTests: newcomers ? missingFrom(state.inlineTests, newcomers.inlineTests) : [],
  });
  const objects = run.result.ok && !options.allowTestChanges && reasons.length > 0;
  const result = objects ? { ...run.result, ok: false, excerpt: excerptOf(run.output) } : run.result;
  const hasErrors = report.loadTrouble || Object.keys(report.errors).length > 0 || result.timedOut;
  return {
    command,
    report,
    output: run.output,
    result: isHoldout ? concealed(result, index - until.length + 1) : result,
    objections: objects && !isHoldout ? reasons.map((reason) => `\`${command}\` exited 0, but ${reason}.`) : [],
    testsHeld: reasons.length === 0 && totalOf(report).ran > 0 && !hasErrors,
  };
}

/** Even its counts would say more than pass or fail. */
function concealed({ ok, exitCode, timedOut, ms }: CheckResult, number: number): CheckResult {
  const nothing = { passed: 0, failed: 0, skipped: 0, loadError: false, excerpt: "" };
  return { name: `holdout ${number}`, holdout: true, ok, exitCode, timedOut, ms, ...nothing };
}

export function verdictOf(
  runs: readonly JudgedRun[],
  general: readonly string[] = [],
): Pick<Verification, "checks" | "passed" | "objections"> {
  const checks = runs.map(({ result }) => result);
  const objections = [...general, ...runs.flatMap((run) => run.objections)];
  return { checks, passed: checks.every(({ ok }) => ok) && objections.length === 0, objections };
}
