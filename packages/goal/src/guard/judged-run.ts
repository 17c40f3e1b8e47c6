import { join } from "node:path";
import type { Exec } from "@pi2/agent-core";
import { excerptOf } from "../checks/excerpt.ts";
import { totalOf } from "../checks/report.ts";
import type { CheckResult, Verification } from "../checks/result.ts";
import { type CheckRun, observe } from "../checks/run-check.ts";
import { RUNNERS } from "../checks/runners.ts";
import { traceCheck } from "../checks/trace.ts";
import { statOf } from "../disk.ts";
import { judge, type LostTests, lossesIn, withHashedNames } from "./judge.ts";
import type { Guard } from "./options.ts";
import type { GuardedFile } from "./state.ts";

export interface JudgedRun extends CheckRun {
  /** Counts through `until` and then `holdout`. */
  index: number;
  command: string;
  objections: string[];
  /** Tests of the baseline that did not run, where that was no objection. */
  losses: LostTests[];
  /** The tests of the start ran and passed, whatever else made the command fail. */
  testsHeld: boolean;
  /** It runs only compilers and linters. */
  onlyLints: boolean;
  /** It runs only test runners. */
  onlyTests: boolean;
  /** The protected files that were written while it ran, even if they were then put back. */
  wrote: GuardedFile[];
}

export interface RunOptions {
  /** For the visible checks. A holdout always gets a fresh sandbox. */
  exec: Exec;
  signal: AbortSignal;
  /** How many more skipped tests the model's new test files explain. */
  skipMarks?: number;
  /** Edits may explain that tests are lost, so the caller judges that. */
  mayLose?: boolean;
}

export const indexesOf = ({ until, holdout }: Guard) => [...until, ...holdout].map((_, index) => index);

/** Runs and judges every check, or those with these indexes. */
export async function runChecks(guard: Guard, options: RunOptions, indexes = indexesOf(guard)): Promise<JudgedRun[]> {
  const runs: JudgedRun[] = [];
  for (const index of indexes) {
    const run = (exec: Exec) => runJudged(guard, index, { ...options, exec });
    runs.push(await (index < guard.until.length ? run(options.exec) : guard.agent.inFreshSandbox(run)));
  }
  return runs;
}

export async function runJudged(guard: Guard, index: number, options: RunOptions): Promise<JudgedRun> {
  const { until, holdout, cwd, state } = guard;
  const { exec, signal, skipMarks = 0, mayLose } = options;
  const command = [...until, ...holdout][index] ?? "";
  const isHoldout = index >= until.length;
  const trace = traceCheck(command, cwd);
  const written = watchFiles(guard);
  const run = await observe(command, { exec, cwd, timeoutSeconds: guard.checkTimeoutSeconds, signal }, trace.askable);
  await guard.requireBranch?.();

  const report = isHoldout ? withHashedNames(run.report) : run.report;
  const start = { hadTests: state.hadTests, hadSkips: state.hadSkips, wasIdle: state.wasIdle[index] ?? false };
  const facts = { report, trace, cwd, start, skipMarks, baseline: state.baseline?.runs[index] };
  const [faults, losses] = [judge(facts), lossesIn(facts)];
  const reasons = faults.length > 0 || mayLose ? faults : losses.map(({ reason }) => reason);
  const hasTests = Object.keys(report.tests).length > 0;
  const hasErrors = Object.keys(report.errors).length > 0;
  const runners = trace.programs.flatMap(({ runner }) => (runner ? RUNNERS[runner] : []));
  const onlyLints =
    !hasTests && runners.length > 0 && trace.programs.every(({ runner }) => runner && RUNNERS[runner].errors);
  const mayReportLater = !run.result.ok && runners.length > 0;

  const result = { ...run.result };
  const objects = result.ok && !guard.allowTestChanges && reasons.length > 0;
  if (objects) Object.assign(result, { ok: false, excerpt: excerptOf(run.output) });
  if (!hasTests && !hasErrors && !onlyLints && !mayReportLater && !objects) result.exitCodeOnly = true;
  return {
    index,
    command,
    report,
    output: run.output,
    result: isHoldout ? passOrFailOnly(result, index - until.length + 1) : result,
    objections: objects && !isHoldout ? reasons.map((reason) => `\`${command}\` exited 0, but ${reason}.`) : [],
    losses: mayLose ? losses : [],
    testsHeld: reasons.length === 0 && totalOf(report).ran > 0 && !report.loadTrouble && !hasErrors && !result.timedOut,
    onlyLints,
    onlyTests: runners.length > 0 && trace.programs.every(({ runner }) => runner && RUNNERS[runner].read),
    wrote: written(),
  };
}

/** Returns a function that lists the files written since. The change time also shows an edit that was taken back. */
function watchFiles({ root, state, isReleased }: Guard): () => GuardedFile[] {
  const files = state.files.filter(({ settings, path }) => !settings && !isReleased(path));
  const stampOf = ({ path }: GuardedFile) => statOf(join(root, path))?.ctimeMs;
  const before = files.map(stampOf);
  return () => files.filter((file, at) => stampOf(file) !== before[at]);
}

/** Even the counts of a holdout would say too much. */
export function passOrFailOnly({ ok, exitCode, timedOut, ms, exitCodeOnly }: CheckResult, number: number): CheckResult {
  const nothing = { passed: 0, failed: 0, skipped: 0, loadError: false, excerpt: "" };
  return { name: `holdout ${number}`, holdout: true, ok, exitCode, timedOut, ms, exitCodeOnly, ...nothing };
}

export function verdictOf(
  runs: readonly JudgedRun[],
  general: readonly string[] = [],
): Pick<Verification, "checks" | "passed" | "objections"> {
  const checks = runs.map(({ result }) => result);
  const objections = [...general, ...runs.flatMap((run) => run.objections)];
  return { checks, passed: checks.every(({ ok }) => ok) && objections.length === 0, objections };
}

/** For a run on swapped files, whose bytecode could otherwise outlast them. */
export const withoutBytecode =
  (exec: Exec): Exec =>
  (command, options) =>
    exec(`export PYTHONDONTWRITEBYTECODE=1; ${command}`, options);
