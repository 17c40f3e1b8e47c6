import { join } from "node:path";
import type { Exec } from "@pi2/agent-core";
import { textOf } from "../disk.ts";
import { excerptOf } from "./excerpt.ts";
import { showingFailures } from "./hidden-failures.ts";
import { invocationsIn } from "./invocations.ts";
import { findXmlFiles } from "./junit/files.ts";
import { addXmlReports } from "./junit/merge.ts";
import { errorCount, type Report, readReport, totalOf } from "./report.ts";
import type { CheckResult } from "./result.ts";
import { RUNNERS, type RunnerName, runnerOf } from "./runners.ts";
import { type CheckTrace, runsTests, traceCheck } from "./trace.ts";

interface CheckOptions {
  exec: Exec;
  timeoutSeconds: number;
  signal: AbortSignal;
  /** Without it, only the output is read. */
  cwd?: string;
}

export interface CheckRun {
  result: CheckResult;
  report: Report;
  output: string;
}

/** Room for the names of some 300,000 tests. */
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

/** Runs a command with no guard: its exit code decides. Rejects if `signal` aborts. */
export async function runCheck(command: string, options: CheckOptions): Promise<CheckResult> {
  const runners = invocationsIn(command).flatMap(({ line }) => runnerOf(line) ?? []);
  return (await observe(command, options, runners)).result;
}

/** Runs a command, having asked `runners` to name their tests, and reads its output. */
export async function observe(command: string, options: CheckOptions, runners: RunnerName[]): Promise<CheckRun> {
  const { exec, timeoutSeconds, signal, cwd } = options;
  const strict = showingFailures(command, (text) => runsTests(text, cwd));
  const script = [...new Set(runners.flatMap((name) => RUNNERS[name].prelude ?? [])), strict].join("; ");
  const programs = cwd === undefined ? [] : traceCheck(command, cwd).programs;
  const before = cwd === undefined ? undefined : await findXmlFiles(cwd, programs);
  const started = performance.now();
  const { output, exitCode, timedOut } = await exec(script, {
    cwd,
    timeoutSeconds,
    signal,
    maxBytes: MAX_OUTPUT_BYTES,
  });
  const ms = Math.round(performance.now() - started);
  signal.throwIfAborted();

  const report = readReport(output, runners);
  const ok = exitCode === 0 && !timedOut;
  if (cwd !== undefined && before) {
    await addXmlReports(report, { programs, output, ok, before, after: await findXmlFiles(cwd, programs) });
    makeNamesRelative(report, cwd);
  }
  report.stoppedEarly ||= totalOf(report).failed > 0 && programs.some(bails);
  const { passed, skipped, ran, unloaded, ...tests } = totalOf(report);
  const errors = errorCount(report);
  const otherwise = ok ? 0 : errors || (ran > 0 ? 0 : report.failureLines);
  const failed = tests.failed + unloaded || otherwise;
  const expectsTests = runners.some((name) => RUNNERS[name].read);
  const loadError = !ok && ran === 0 && (unloaded > 0 || (errors > 0 ? expectsTests : report.loadTrouble));
  const ending = timedOut ? `\n[Stopped after ${timeoutSeconds} s]` : "";
  const excerpt = ok ? "" : `${excerptOf(output)}${ending}`.trim();
  const counts = { passed, failed, skipped, loadError };
  return { result: { name: command, holdout: false, ok, exitCode, timedOut, ms, ...counts, excerpt }, report, output };
}

function bails({ runner, line, cwd }: CheckTrace["programs"][number]): boolean {
  const bail = runner && RUNNERS[runner].bail;
  if (!bail) return false;
  return bail.option.test(line) || (bail.files ?? []).some((file) => bail.option.test(textOf(join(cwd, file))));
}

/** A test must have the same name in another checkout. */
function makeNamesRelative({ tests }: Report, cwd: string): void {
  const relative = (name: string) => name.replaceAll(`${cwd}/`, "");
  for (const tally of Object.values(tests)) {
    tally.names = tally.names?.map(relative);
    tally.failing = tally.failing?.map(relative);
  }
}
