// Runs the original tests against the new code.
import { basename, extname, join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { declaredTests } from "../checks/declared-tests.ts";
import { foundNoTests, totalOf } from "../checks/report.ts";
import { textOf } from "../disk.ts";
import { isTestFile } from "./conventions.ts";
import { type Difference, declaresAny, editsBehind, originalVersions, registersAny, type TestEdits } from "./edits.ts";
import { type LostTests, lossOf, missingFrom } from "./judge.ts";
import { indexesOf, type JudgedRun, type RunOptions, runChecks, withoutBytecode } from "./judged-run.ts";
import type { NewFiles } from "./new-files.ts";
import type { Guard } from "./options.ts";
import type { BaselineRun } from "./state.ts";
import { type Swap, whileSwapped } from "./swap.ts";

/** How the files differ from the start, after a round. */
export interface RoundFiles {
  /** Nothing if it cannot be told. */
  work?: FileChange[];
  edits: TestEdits;
  added: NewFiles;
}

export interface OriginalsRun {
  runs: JudgedRun[];
  /** Checks in which only tests that passed at the start now fail. The goal may demand that. */
  outdated: JudgedRun[];
  /** Checks in which the user's specification fails, or which cannot do without the model's new files. */
  unmet: JudgedRun[];
}

/** Runs the checks with the edited tests as they were, and without the new tests and the new configuration. */
export async function runOriginals(guard: Guard, files: RoundFiles, options: RunOptions): Promise<OriginalsRun> {
  const { root, state } = guard;
  const { work = [], edits, added } = files;
  const edited = new Set(edits.judged.map(({ path }) => path));
  const builds = work.filter(
    ({ path }) => !edited.has(path) && registersAny(path, textOf(join(root, path)), added.tests),
  );
  const isRegistered = (test: string) =>
    builds.some(({ path }) => registersAny(path, textOf(join(root, path)), [test]));
  // New tests may depend on the new configuration and the edited helpers, so they go with them.
  const tests = state.hadTests ? added.tests.filter((test) => !isRegistered(test)) : [];
  const swaps = [...tests.map((path) => ({ path })), ...added.shadows, ...originalVersions(edits.judged)];

  // A check that names a test which was still to be written has no original.
  const stems = tests.map((path) => basename(path, extname(path)));
  const newStems = stems.filter((stem) => !state.files.some(({ path }) => path.includes(stem)));
  const commands = [...guard.until, ...guard.holdout];
  const indexes = indexesOf(guard).filter(
    (index) =>
      totalOf(baselineOf(guard, index).report).ran > 0 || !newStems.some((stem) => commands[index]?.includes(stem)),
  );
  const runs = await whileSwapped(guard, swaps, () =>
    runChecks(guard, { ...options, exec: withoutBytecode(options.exec) }, indexes),
  );

  const hadNone = ({ index, report }: JudgedRun) => [report, baselineOf(guard, index).report].every(foundNoTests);
  // Without the new tests a threshold may be missed, or a check may have no tests again, which says nothing against the
  // old ones. But an edited fixture can also be what passes a step that is no test, so then the exit code stands.
  const missed = runs.filter(
    (run) =>
      !run.result.ok &&
      (run.testsHeld || hadNone(run)) &&
      (edited.size === 0 ? tests.length > 0 : /coverage/i.test(run.output)),
  );
  const met = await metByTests(guard, missed, added.shadows, options);
  const failed = runs.filter(({ result, index }) => !result.ok && !met.includes(index));
  const outdated = failed.filter((run) => edited.size > 0 && onlyPassingTestsFail(run, baselineOf(guard, run.index)));
  return { runs, outdated, unmet: failed.filter((run) => !outdated.includes(run)) };
}

/** How a `conftest.py` reaches the measuring of coverage, or the exit code. */
const ALTERS_THRESHOLD =
  /^\s*(import|from) +(coverage|pytest_cov)\b|["']_cov["']|\b(no_cov|cov_(source|config)|\w*fail_under|exitstatus|testsfailed|_exit|pytest\.exit|pytest_(cmdline_main|runtestloop))\b/m;

/** The indexes of those `missed` checks that pass because of the new tests, and not because of new configuration. */
async function metByTests(guard: Guard, missed: JudgedRun[], shadows: Swap[], options: RunOptions): Promise<number[]> {
  const indexes = missed.map(({ index }) => index);
  const settings = shadows.filter(({ path }) => !isTestFile(path));
  if (indexes.length === 0 || settings.length === 0) return indexes;
  const runWithout = (swaps: Swap[], wanted: number[]) =>
    whileSwapped(guard, swaps, () =>
      runChecks(guard, { ...options, exec: withoutBytecode(options.exec), mayLose: true }, wanted),
    );
  const passing = (runs: JudgedRun[]) => runs.flatMap(({ result, index }) => (result.ok ? index : []));
  const runs = await runWithout(settings, indexes);

  // Where the new tests need the fixtures of a conftest.py, only its text can tell whether it does more.
  const undecided = runs.flatMap(({ result, testsHeld, index }) => (result.ok || testsHeld ? [] : index));
  const suspects = settings.filter(
    ({ path }) => basename(path) !== "conftest.py" || ALTERS_THRESHOLD.test(textOf(join(guard.root, path))),
  );
  if (undecided.length === 0 || suspects.length === settings.length) return passing(runs);
  return [...passing(runs), ...(suspects.length > 0 ? passing(await runWithout(suspects, undecided)) : undecided)];
}

export const baselineOf = ({ state }: Guard, index: number) => state.baseline?.runs[index] as BaselineRun;

function onlyPassingTestsFail({ result, report, onlyLints }: JudgedRun, baseline: BaselineRun): boolean {
  if (result.exitCode === 0) return false;
  if (baseline.ok || onlyLints) return true;
  const [then, now] = [totalOf(baseline.report), totalOf(report)];
  const sawAll = then.ran > 0 && then.unloaded === 0 && !baseline.report.loadTrouble && !baseline.report.stoppedEarly;
  if (result.loadError || now.unloaded > 0) return sawAll && then.failed === 0;
  const passed = (name: string) => then.failing?.includes(name) === false && (then.names?.includes(name) ?? sawAll);
  return now.failed > 0 && now.failing !== undefined && now.failing.every(passed);
}

/** The edits that the failing tests of these runs may depend on. A linter's errors are not tests. */
export async function editsBehindFailures(
  guard: Guard,
  runs: readonly Pick<JudgedRun, "report">[],
  edits: Difference[],
) {
  const found = new Set<Difference>();
  for (const { report } of runs) {
    const { failed, unloaded, failing, ran } = totalOf(report);
    const didNotLoad = unloaded > 0 || (ran === 0 && report.loadTrouble);
    if (!didNotLoad && failed === 0) continue;
    for (const edit of await editsBehind(didNotLoad ? undefined : failing, edits, guard)) found.add(edit);
  }
  return [...found];
}

/** The losses that the edits to unprotected files do not explain. */
export function unexplainedLosses(losses: readonly LostTests[], { released }: TestEdits): LostTests[] {
  if (released.length === 0) return [...losses];
  return losses.flatMap((loss) => {
    if (loss.by !== "names") return loss.by === "skips" ? loss : [];
    const names = loss.names.filter((name) => !released.some((edit) => declaresAny(edit, [name])));
    return names.length > 0 ? lossOf(names) : [];
  });
}

/** The tests of the start that no longer run. The files are read too, since a count hides one that another replaced. */
export function removedTests({ root }: Guard, { edits, added }: RoundFiles, runs: readonly JudgedRun[]): string[] {
  const losses = unexplainedLosses(
    runs.flatMap((run) => (run.result.holdout ? [] : run.losses)),
    edits,
  );
  const names = losses.flatMap((loss) => loss.names);
  if (names.length > 0) return names;
  const others = [...edits.released, ...edits.inline.filter((each) => !edits.judged.includes(each))];
  const declared = missingFrom(
    [...edits.judged, ...others].flatMap(({ path, before }) => declaredTests(path, before)),
    [
      ...[...edits.judged, ...others].flatMap(({ path, after }) => declaredTests(path, after)),
      ...added.tests.flatMap((path) => declaredTests(path, textOf(join(root, path)))),
    ],
  ).filter((name) => edits.judged.some(({ path, before }) => declaredTests(path, before).includes(name)));
  return declared.length > 0 ? declared : losses.map(({ reason }) => reason);
}
