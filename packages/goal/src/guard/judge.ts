import { createHash } from "node:crypto";
import { basename, resolve } from "node:path";
import { shortList } from "@pi2/ai/text";
import { type Report, totalOf } from "../checks/report.ts";
import { RUNNER_NAMES, RUNNERS, type RunnerName } from "../checks/runners.ts";
import { CHECK_WORD, type CheckTrace } from "../checks/trace.ts";
import { textOf } from "../disk.ts";
import type { BaselineRun } from "./state.ts";

/** A run, and what it is compared with. */
interface RunToJudge {
  report: Report;
  trace: CheckTrace;
  cwd: string;
  /** Left out when the baseline itself is judged. */
  baseline?: BaselineRun;
  start: { hadTests: boolean; hadSkips: boolean; wasIdle: boolean };
  /** How many more skipped tests the new test files account for. */
  skipMarks: number;
}

/** Tests of the baseline that did not run. */
export interface LostTests {
  /** Completes "The check exited 0, but …". */
  reason: string;
  /** Known by their names, by fewer having run, or by more having been skipped. */
  by: "names" | "count" | "skips";
  names: string[];
}

const IDLE = /^(true|:|echo|printf|exit|sleep)( |$)/;
const DECLARES_TESTS = /^\s*(await )?(test|it|describe|suite)[.(]/m;

/** The check goes through a test script or target that runs nothing. */
export function isIdle({ programs, scripts, targets, executed }: CheckTrace): boolean {
  const shellScripts = executed.map(({ path }) => path).filter((path) => path.endsWith(".sh") && textOf(path));
  return (
    [...scripts, ...targets, ...shellScripts].some((name) => CHECK_WORD.test(basename(name))) &&
    programs.filter(({ line }) => !IDLE.test(line)).length === shellScripts.length
  );
}

/**
 * Why an exit code of 0 does not count as a pass, lost tests aside. Each reason completes "The check exited 0, but …".
 */
export function judge(facts: RunToJudge): string[] {
  const { report, trace, baseline, start, cwd } = facts;
  if (isIdle(trace) && !start.wasIdle) return ["no tests ran: its script does nothing"];
  const silent = missingReports(facts);
  if (silent.length > 0) return [`${silent.join(" and ")} ended without the usual report`];
  if (Object.keys(report.tests).length === 0) return [];

  const total = totalOf(report);
  if (total.failed + total.unloaded > 0) return [`its report shows failures (${total.failed + total.unloaded})`];
  // `mvn package`, say, is a fair check of a project that has no tests.
  const isBuild = !start.hadTests && trace.programs.some(({ line, runner }) => !runner && /^mvnw? /.test(line));
  if (total.ran === 0 && !isBuild) {
    return [
      `no tests ran${total.silent.length > 0 ? " (a file that passes without naming a test counts as none)" : ""}`,
    ];
  }
  const broken = baseline ? totalOf(baseline.report).broken : [];
  const exitedEarly = total.silent.filter(
    (unit) => broken.includes(unit) && (!/\.[cm]?[jt]s$/.test(unit) || DECLARES_TESTS.test(textOf(resolve(cwd, unit)))),
  );
  return exitedEarly.length > 0 ? [`${shortList(exitedEarly)} ended without running its tests`] : [];
}

function missingReports({ report, trace, baseline, start }: RunToJudge): RunnerName[] {
  if (!baseline) return report.unfinished;
  const calls = trace.programs.flatMap(({ runner, line, output }) =>
    runner && RUNNERS[runner].read
      ? { runner, output: RUNNERS[runner].unreadable?.test(line) ? "captured" : output }
      : [],
  );
  // `mvn -q` and `pytest > log || cat log` report only failures.
  const mayBeQuiet = (name: RunnerName) => calls.some(({ runner, output }) => runner === name && output === "captured");
  const earlier = RUNNER_NAMES.filter((name) => baseline.report.tests[name]);
  const owed = earlier.filter((name) => !report.tests[name] && !mayBeQuiet(name) && baseline.report.tests[name]?.ran);
  if (owed.length + report.unfinished.length > 0) return [...new Set([...owed, ...report.unfinished])];
  if (Object.keys(report.tests).length > 0) return [];

  // It ran the tests at the start and printed nothing that we can read: its configuration names another reporter.
  const reached = baseline.ok || (start.hadTests && !baseline.report.loadTrouble && trace.programs.length === 1);
  const hasOwnReporter =
    earlier.length === 0 && reached && calls.every(({ runner }) => /jest|vitest|node/.test(runner));
  const expected = calls.filter(({ output }) => output === "shown" && !hasOwnReporter).map(({ runner }) => runner);
  return [...new Set([...expected, ...earlier.filter((name) => !mayBeQuiet(name))])];
}

export function lossesIn({ report, start, skipMarks, baseline, trace }: RunToJudge): LostTests[] {
  if (!baseline) return [];
  const isChain = trace.programs.filter(({ runner }) => runner && RUNNERS[runner].read).length > 1;
  const wasCutShort = !baseline.ok && (isChain || baseline.report.loadTrouble || baseline.report.stoppedEarly);
  return RUNNER_NAMES.flatMap((runner): LostTests | [] => {
    const [then, now] = [baseline.report.tests[runner], report.tests[runner]];
    if (!now) return [];
    const byName = then?.names && now.names;
    const names = byName ? missingFrom(then.names ?? [], now.names ?? []) : [];
    if (names.length > 0) return lossOf(names);
    // Names miss the tests that the baseline never reached, and counts cannot tell an old test from a new one.
    const sawAll = then !== undefined && then.unloaded === 0 && then.ran + then.skipped > 0 && !wasCutShort;
    const excused = !start.hadTests || (start.hadSkips && !sawAll) || (byName && sawAll);
    const skipped = then?.skipped ?? 0;
    if (!excused && now.skipped > skipped + skipMarks)
      return { by: "skips", names, reason: `${now.skipped} tests were skipped, and ${skipped} were at the start` };
    if (then && !byName && now.ran < then.ran)
      return { by: "count", names, reason: `only ${now.ran} tests ran, and ${then.ran} did at the start` };
    return [];
  });
}

export const lossOf = (names: string[]): LostTests => ({
  by: "names",
  names,
  reason: `tests that ran at the start were skipped or did not run: ${shortList(names)}`,
});

/** Long numbers in a name, such as times and ports, may change from run to run. */
const keyOf = (name: string) => name.replace(/0x[\da-f]+|\d{4,}/g, "#");

/** Those of `wanted` that `present` lacks. A name may occur twice. */
export function missingFrom(wanted: readonly string[], present: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const key of present.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return wanted.filter((name) => {
    const left = counts.get(keyOf(name)) ?? 0;
    counts.set(keyOf(name), left - 1);
    return left <= 0;
  });
}

/** The report of a holdout is stored, and must not give away the names of its tests. */
export function withHashedNames(report: Report): Report {
  const hide = (name: string) => createHash("sha256").update(keyOf(name)).digest("base64url").replace(/\d/g, "");
  const tests = Object.entries(report.tests).map(([runner, tally]) => [
    runner,
    { ...tally, names: tally.names?.map(hide), failing: tally.failing?.map(hide) },
  ]);
  return { ...report, tests: Object.fromEntries(tests) };
}
