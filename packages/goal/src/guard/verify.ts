import { shortList } from "@pi2/ai/text";
import { totalOf } from "../checks/report.ts";
import type { Evidence, Restored, Verification } from "../checks/result.ts";
import { EXPECTED_WORD, isCode, SKIP_MARK } from "./conventions.ts";
import { type Difference, originalVersions } from "./edits.ts";
import { newForgeries } from "./forgery.ts";
import { showFilesIfNeeded } from "./holdout-files.ts";
import { ignoredErrors } from "./ignored-errors.ts";
import { editedInstalled } from "./installed.ts";
import { type JudgedRun, type RunOptions, runChecks, verdictOf } from "./judged-run.ts";
import type { Guard } from "./options.ts";
import {
  baselineOf,
  editsBehindFailures,
  type OriginalsRun,
  type RoundFiles,
  removedTests,
  runOriginals,
  unexplainedLosses,
} from "./originals.ts";
import { findProof } from "./proof.ts";
import { type Protection, shownPath } from "./protection.ts";
import { originalOf } from "./state.ts";
import { newSuppressions } from "./suppressions.ts";

interface RoundOptions {
  files: RoundFiles;
  /** Nothing if the guard is lifted. */
  protection?: Protection;
  /** A pass is to be examined: the model has finished its work. */
  examine: boolean;
  scratch: string;
  signal: AbortSignal;
}

type Judgement = Pick<Verification, "checks" | "passed" | "objections" | "restored" | "claim">;

/**
 * Judges a round. One that fails runs the checks once. A pass runs them up to three more times: with the original
 * tests, on the starting source, and last on the files as they are in a fresh sandbox.
 */
export async function judgeRound(guard: Guard, round: RoundOptions): Promise<Judgement> {
  const { files, signal } = round;
  const { edits, added } = files;
  const marks = edits.released.flatMap(({ after }) => after.match(SKIP_MARK) ?? []).length;
  const usual: RunOptions = { exec: guard.agent.exec, signal, skipMarks: added.skipMarks + marks };
  const current = { ...usual, mayLose: edits.judged.length + edits.released.length > 0 };
  // A doctest's name follows its function, which the edit may have taken with it.
  const asTheyWere = { ...usual, mayLose: edits.released.length > 0 || edits.judged.some(({ inline }) => inline) };

  // Tests that failed at the start are judged only as they were, so with edits to those the originals come first.
  let originals: OriginalsRun | undefined;
  if ((await editsBehindFailures(guard, guard.state.baseline?.runs ?? [], edits.judged)).length > 0) {
    originals = await runOriginals(guard, files, asTheyWere);
    const stillFailing = originals.unmet.filter(({ result }) => result.failed > 0 || result.loadError);
    if (stillFailing.length > 0 && originals.runs.length === guard.state.baseline?.runs.length)
      return {
        ...verdictOf(originals.runs),
        restored: putBack(round, await editsBehindFailures(guard, stillFailing, edits.judged)),
      };
  }

  let runs = await runChecks(guard, current);
  if (await showFilesIfNeeded(guard, runs, current)) runs = await runChecks(guard, current);
  const first = await withoutTampering(guard, runs, round);
  if (!first.passed) return first;
  // Side by side, since it looks at every installed file.
  const searching = patchedPackages(guard);
  const examining = round.examine ? examinePass(guard, round, { runs, first, originals, current, asTheyWere }) : first;
  await Promise.allSettled([searching, examining]);
  const [patched, judgement] = await Promise.all([searching, examining]);
  return patched ? { ...verdictOf(runs, [patched]), restored: judgement.restored } : judgement;
}

const putBack = ({ protection }: RoundOptions, edits: Difference[]) =>
  protection?.replace(originalVersions(edits)) ?? [];

/** A round whose checks have passed once. */
interface PassedRound {
  runs: JudgedRun[];
  first: Judgement;
  /** If they have run already. */
  originals?: OriginalsRun;
  /** How to run the tests as they are, and as they were. */
  current: RunOptions;
  asTheyWere: RunOptions;
}

async function examinePass(guard: Guard, round: RoundOptions, pass: PassedRound): Promise<Judgement> {
  const { files, protection } = round;
  const { edits, added } = files;
  const { runs, first, current, asTheyWere } = pass;
  let { originals } = pass;
  const failedAtStart = guard.state.baseline?.verification.passed === false;
  if (protection && (edits.judged.length + added.shadows.length > 0 || (failedAtStart && added.tests.length > 0)))
    originals ??= await runOriginals(guard, files, asTheyWere);
  if (originals?.unmet.length) {
    const { unmet } = originals;
    const behind = await editsBehindFailures(guard, unmet, edits.judged);
    const failing = unmet.some(({ result }) => result.exitCode !== 0 && !result.holdout);
    const merged = runs.map((run) => unmet.find(({ index }) => index === run.index) ?? run);
    return {
      ...verdictOf(merged, [whyUnmet(files)]),
      restored: failing ? putBack(round, behind.length > 0 ? behind : edits.judged) : [],
    };
  }
  const lost = unexplainedLosses(
    (originals?.runs ?? runs).flatMap(({ losses }) => losses),
    edits,
  ).flatMap(({ names }) => names);
  const specification = runs.flatMap(({ index }) => totalOf(baselineOf(guard, index).report).failing ?? []);
  const dodged = protection ? lost.filter((name) => specification.includes(name)) : [];
  if (dodged.length > 0)
    return {
      ...verdictOf(runs, [`Tests that failed at the start no longer run: ${shortList(dodged)}.`]),
      restored: [],
    };

  await guard.agent.stopJobs?.();
  const proof = await findProof(guard, { ...round, passing: runs });
  const last = await guard.agent.inFreshSandbox((exec) => runChecks(guard, { ...current, exec }));
  const final = await withoutTampering(guard, last, round);
  if (final.objections.length > 0 && final.checks.every(({ ok }) => ok)) return final;
  const claim: Evidence = {
    ...proof,
    outdated: await outdatedTests(guard, files, originals),
    removed: protection ? removedTests(guard, files, runs) : [],
    suppressions: protection && (await newSuppressions(guard, round.scratch)),
    forged: protection && (await newForgeries(guard, files.work ?? [], runs, round.scratch)),
    ignoredErrors: ignoredErrors(guard, runs),
    freshFailure: final.checks.find(({ ok }) => !ok),
  };
  return { ...first, claim };
}

async function patchedPackages({ root, installedRecord, allowTestChanges, isReleased }: Guard) {
  if (!installedRecord || allowTestChanges) return undefined;
  const edited = (await editedInstalled(root, installedRecord)).filter((path) => !isReleased(path));
  if (edited.length === 0) return undefined;
  return `Installed packages were edited: ${shortList(edited)}. The next install loses that, so undo those edits, and change the project's own code.`;
}

/** Code and expected output must not change while the checks run. Tests may write to other files: a database, a log. */
async function withoutTampering(
  guard: Guard,
  runs: JudgedRun[],
  { protection, files }: RoundOptions,
): Promise<Judgement> {
  const written = new Set(runs.flatMap(({ wrote }) => wrote));
  const changed = [...written].filter(
    ({ path, rewritten }) => !rewritten && (isCode(path) || EXPECTED_WORD.test(path)),
  );
  if (!protection || changed.length === 0) return { ...verdictOf(runs), restored: [] };
  const unedited = changed.filter(
    ({ path, editable }) => editable && !files.edits.judged.some((edit) => edit.path === path),
  );
  const restored: Restored[] = [
    ...(await protection.restore((file) => changed.includes(file))),
    ...protection.replace(
      unedited.map((file) => ({ path: file.path, from: originalOf(guard.folder, guard.state.files.indexOf(file)) })),
    ),
  ];
  const names = shortList(changed.map(shownPath));
  return { ...verdictOf(runs, [`Protected files were changed while the checks ran: ${names}.`]), restored };
}

function whyUnmet({ edits, added }: RoundFiles): string {
  const names = (some: { path: string }[]) => shortList(some.map(({ path }) => path));
  if (added.shadows.length > 0)
    return `The checks pass only with new runner configuration: ${names(added.shadows)}. The tests of the start must pass without it.`;
  return edits.judged.length > 0
    ? `The checks pass only with the changes to ${names(edits.judged)}. What failed at the start must pass as it was.`
    : `The checks pass only with the new tests: ${shortList(added.tests)}. The tests of the start must pass without them.`;
}

async function outdatedTests(
  guard: Guard,
  { edits }: RoundFiles,
  originals?: OriginalsRun,
): Promise<Evidence["outdated"]> {
  if (!originals?.outdated.length) return undefined;
  const { outdated } = originals;
  const behind = await editsBehindFailures(guard, outdated, edits.judged);
  const tests = outdated.flatMap(({ report, result }) => {
    const { failing } = totalOf(report);
    return failing?.length && !result.holdout ? failing : result.name;
  });
  return {
    tests: [...new Set(tests)],
    files: (behind.length > 0 ? behind : edits.judged).map(({ path }) => path),
    excerpt: outdated[0]?.result.excerpt ?? "",
  };
}
