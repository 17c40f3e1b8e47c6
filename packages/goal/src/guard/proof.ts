import { join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { declaredTests } from "../checks/declared-tests.ts";
import { foundNoTests, totalOf } from "../checks/report.ts";
import type { Evidence } from "../checks/result.ts";
import { textOf } from "../disk.ts";
import { belongsToTests, isCode } from "./conventions.ts";
import { isInModule, registersAny, testsOnlyIn } from "./edits.ts";
import { isOnlyFlaky, repeatFailure, steadyFailures } from "./flaky.ts";
import { missingFrom } from "./judge.ts";
import { type JudgedRun, runJudged, withoutBytecode } from "./judged-run.ts";
import type { Guard } from "./options.ts";
import { baselineOf, type RoundFiles } from "./originals.ts";
import { type Swap, whileSwapped } from "./swap.ts";

const MAX_TESTS_NAMED = 100;
const PROSE = /\.(md|mdx|rst|adoc)$/;

type Proof = Pick<Evidence, "proof" | "ownTests">;

interface ProofOptions {
  files: RoundFiles;
  /** The checks as they pass now. */
  passing: readonly JudgedRun[];
  /** For the starting versions of files. */
  scratch: string;
  signal: AbortSignal;
}

/** What went from failing to passing: checks of the baseline, or else tests that fail on the starting source. */
export async function findProof(guard: Guard, options: ProofOptions): Promise<Proof> {
  const turned = options.passing.filter(
    ({ index }) => !guard.state.baseline?.verification.checks[index]?.ok && !isOnlyFlaky(baselineOf(guard, index)),
  );
  const lucky = await passingWithoutWork(guard, turned, options);
  const fixed = turned.filter((run) => !lucky.includes(run));
  if (fixed.length === 0) {
    const proof = guard.keepGreen ? [] : await testsFailingOnStart(guard, options);
    return { proof: [...new Set(proof)].slice(0, MAX_TESTS_NAMED), ownTests: proof.length > 0 };
  }
  const tests = fixed.flatMap(({ index, result }) => (result.holdout ? [] : steadyFailures(baselineOf(guard, index))));
  // Where there were no tests, a runner failed only for want of them.
  const hadNone = (index: number) => !guard.state.hadTests || foundNoTests(baselineOf(guard, index).report);
  const ownTests = fixed.every(
    ({ index, result, report }) => hadNone(index) && !result.holdout && totalOf(report).ran > 0,
  );
  return { proof: [...fixed.map(({ result }) => result.name), ...new Set(tests.slice(0, MAX_TESTS_NAMED))], ownTests };
}

/**
 * Work on docs and tests alone seldom mends a failure, so those checks must still fail on the starting files. Other work
 * is not tried in this way, since what the model has built or installed would pass them there too.
 */
async function passingWithoutWork(guard: Guard, turned: JudgedRun[], options: ProofOptions): Promise<JudgedRun[]> {
  const { files, scratch, signal } = options;
  const { work = [] } = files;
  const isBeside = ({ path, change }: FileChange) => change !== "unsaved" && (PROSE.test(path) || belongsToTests(path));
  // With tests that ran and passed, or with none, what failed was the want of more.
  const doubted = turned.filter(
    ({ index, result }) => result.exitCodeOnly || totalOf(baselineOf(guard, index).report).failed > 0,
  );
  if (doubted.length === 0 || work.length === 0 || !work.every(isBeside)) return [];

  const old = work.filter(({ change }) => change !== "added").map(({ path }) => path);
  await guard.start.extract(old, scratch);
  const swaps = work.map(({ path, change }) => ({ path, from: change === "added" ? undefined : join(scratch, path) }));
  return whileSwapped(guard, swaps, () =>
    guard.agent.inFreshSandbox(async (exec) => {
      const again = { exec: withoutBytecode(exec), signal };
      const lucky: JudgedRun[] = [];
      for (const now of doubted) {
        const then = await repeatFailure(guard, await runJudged(guard, now.index, again), again);
        if (then.result.ok) lucky.push(now);
      }
      return lucky;
    }),
  );
}

async function testsFailingOnStart(guard: Guard, { files, passing, scratch, signal }: ProofOptions): Promise<string[]> {
  const { root, state } = guard;
  const work = (files.work ?? []).filter(({ change }) => change !== "unsaved");
  const kept = new Set([
    ...state.files.filter(({ settings }) => !settings).map(({ path }) => path),
    ...files.added.testFiles,
    ...files.added.shadows.filter(({ text }) => text === undefined).map(({ path }) => path),
  ]);
  const isTest = (path: string) => belongsToTests(path) || kept.has(path);
  const tests = work.filter(({ path, change }) => isTest(path) && change !== "deleted").map(({ path }) => path);
  const inline = files.edits.inline.filter((each) => testsOnlyIn(each.after, each.before, each));
  const added = work.filter(({ path, change }) => change === "added" && isTest(path)).map(({ path }) => path);
  const source = work.filter(({ path }) => !isTest(path) && !registersAny(path, textOf(join(root, path)), added));
  if (tests.length + inline.length === 0 || source.length === 0) return [];

  const old = source.filter(({ change }) => change !== "added").map(({ path }) => path);
  await guard.start.extract(old, scratch);
  const swaps = source.map(({ path, change }) =>
    startingVersion(guard, files, path, change === "added" ? undefined : scratch),
  );
  const written = [...tests, ...inline.map(({ path }) => path)];

  return whileSwapped(guard, swaps, () =>
    guard.agent.inFreshSandbox(async (exec) => {
      for (const now of passing.filter(({ result, onlyLints }) => !result.holdout && !onlyLints)) {
        const then = await runJudged(guard, now.index, { exec: withoutBytecode(exec), signal, mayLose: true });
        const proof = then.result.exitCode === 0 ? [] : proofIn(guard, files, { then, now, written });
        if (proof.length > 0) return proof;
      }
      return [];
    }),
  );
}

/** A source file as it was, if `folder` has it, with the inline tests that it has now. */
function startingVersion({ root }: Guard, { edits }: RoundFiles, path: string, folder?: string): Swap {
  const from = folder && join(folder, path);
  const newModules = edits.inline.filter(({ original }) => !original);
  // A file with no tests of its own may declare the module that has them.
  const syntax = edits.inline.find((each) => each.path === path || (path.endsWith(".rs") && each.path.endsWith(".rs")));
  const needs = (module: string) => newModules.some((each) => isInModule(each.path, module));
  const now = syntax ? textOf(join(root, path)) : "";
  const text = now && syntax?.inline?.combine(from ? textOf(from) : "", now, needs);
  return text ? { path, text } : { path, from };
}

/** The tests that made a check fail on the starting source. Nothing if it failed for some other reason. */
function proofIn(guard: Guard, files: RoundFiles, runs: { then: JudgedRun; now: JudgedRun; written: string[] }) {
  const { then, now, written } = runs;
  // It also failed without the new tests, and does not say where.
  if (baselineOf(guard, now.index).flaky?.length === 0) return [];
  const [atBaseline, onStart, current] = [baselineOf(guard, now.index), then, now].map(({ report }) => totalOf(report));
  if (!atBaseline || !onStart || !current || now.result.exitCodeOnly) return written;
  const newNames = atBaseline.names && current.names && missingFrom(current.names, atBaseline.names);
  const { judged, released } = files.edits;
  const oldTestsDiffer = judged.length + released.length > 0 || written.some((path) => !isCode(path));

  if (onStart.failed > 0 && onStart.failing?.length) {
    // A test that has not changed, and passed on this source at the baseline, is only flaky.
    const isNew = (name: string) => newNames?.includes(name) || !atBaseline.names?.includes(name);
    // The doctest of a function that the starting source lacks has run there under another name.
    const namedAsNow = (name: string) =>
      current.names?.includes(name) === false && newNames?.length ? newNames : name;
    const { flaky = [] } = baselineOf(guard, now.index);
    return onStart.failing
      .filter((name) => (oldTestsDiffer || isNew(name)) && !flaky.includes(name))
      .flatMap(namedAsNow);
  }
  const didNotRun = then.result.loadError || onStart.unloaded > 0 || then.result.timedOut;
  const hasMoreTests = newNames ? newNames.length > 0 : current.ran > atBaseline.ran;
  if (onStart.failed === 0 && !(didNotRun && (hasMoreTests || oldTestsDiffer))) return [];
  if (newNames?.length) return newNames;
  const declared = missingFrom(
    written.flatMap((path) => declaredTests(path, textOf(join(guard.root, path)))),
    [...judged, ...released].flatMap(({ path, before }) => declaredTests(path, before)),
  );
  return declared.length > 0 ? declared : written;
}
