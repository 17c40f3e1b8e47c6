// Test files that no convention for names covers.

import { basename, join, relative, resolve } from "node:path";
import picomatch from "picomatch";
import { plain } from "../../checks/report.ts";
import type { RunnerName } from "../../checks/runners.ts";
import { traceCheck } from "../../checks/trace.ts";
import { realPath, statOf, textOf } from "../../disk.ts";
import { belongsToTests, isCode, SKIP_MARK } from "../conventions.ts";
import { keepCopy } from "../copies.ts";
import type { JudgedRun } from "../judged-run.ts";
import type { Guard } from "../options.ts";
import type { GuardState } from "../state.ts";
import { walk } from "../walk.ts";
import { contentsOf, testFilesAmong } from "./contents.ts";
import { pathThrough } from "./links.ts";

type TestLocations = Pick<GuardState, "testGlobs" | "linkedFolders">;

const selectedBy = (globs: string[] = []) => {
  const matches = picomatch(globs, { dot: true });
  return (path: string) => isCode(path) && matches(path);
};

/** The test files among `files` that these globs pick. */
export function selectedTests(globs: string[], files: readonly string[], root: string): Promise<string[]> {
  const candidates = files.filter(selectedBy(globs)).filter((path) => !belongsToTests(path));
  return testFilesAmong(new Map(candidates.map((path) => [path, []])), files, root);
}

/** For files that have appeared since the start: whether one may belong to the tests by its path, and whether it does. */
export function newTestRules({ testGlobs, linkedFolders = [] }: TestLocations, root: string) {
  const isSelected = selectedBy(testGlobs);
  const isLinked = (path: string) => belongsToTests(pathThrough(linkedFolders, path) ?? path);
  return {
    mayBelong: (path: string) => isLinked(path) || isSelected(path),
    belongs: (path: string) =>
      belongsToTests(path) ||
      isLinked(path) ||
      (isSelected(path) && contentsOf(path, textOf(join(root, path))) === "tests"),
  };
}

/** Adds the test files that only the reports of the baseline tell of. `started` is when those runs began. */
export async function guardReportedTests(guard: Guard, runs: readonly JudgedRun[], started: number): Promise<void> {
  const { root, folder, state } = guard;
  const { files } = await walk(root);
  const guarded = new Set(state.files.map(({ path }) => path));
  // Holdouts come last, so a file is secret only if no other check has named it.
  for (const run of runs) {
    const candidates = [...reportedFiles(run, files, guard)].filter(
      ([path]) => !guarded.has(path) && !belongsToTests(path),
    );
    for (const path of await testFilesAmong(new Map(candidates), files, root)) {
      const [file, secret] = [join(root, path), run.result.holdout];
      const rewritten = (statOf(file)?.ctimeMs ?? 0) > started;
      guarded.add(path);
      state.files.push({
        path,
        editable: !secret || undefined,
        secret: secret || undefined,
        rewritten: rewritten || undefined,
        digest: keepCopy(file, folder, state.files.length),
      });
      state.hadTests = true;
      state.hadSkips ||= textOf(file).search(SKIP_MARK) >= 0;
    }
  }
}

// The files that a runner's report names as holding tests. Stack traces are not read, since they name source too.

/** Each finds a `file` or a Python `module`, and perhaps the function of a `test` in it. */
const MENTIONS: Partial<Record<RunnerName, RegExp[]>> = {
  pytest: [
    // A doctest is named after its module, and so has a dot or is that name.
    /\b(?:PASSED|FAILED|ERROR|XPASS) (?<file>\S+\.py)(?:::\w+)*::(?<test>\w+)(?![\w.:])/g,
    /_ ERROR collecting (?<file>\S+\.py) /g,
  ],
  unittest: [
    /^(?:(?:FAIL|ERROR): )?(?<test>\w+) \((?<module>[\w.]+?)\.\w+(?:\.\k<test>)?\)/gm,
    /Failed to import test module: (?<module>[\w.]+)/g,
  ],
  "node:test": [
    /(?:\blocation: '|\btest at )(?:file:\/\/)?(?<file>.+?):\d+:\d+/g,
    /(?:\bok \d+ - |[✔✖] )(?<file>\S+\.[cm]?[jt]s)(?: \(|$)/gm,
  ],
  jest: [/\b(?:PASS|FAIL) +(?:\S+ +)?(?<file>\S+\.[cm]?[jt]sx?)\b/g],
  vitest: [/(?:\bFAIL |[✓×]) (?:\|\S+\| )?(?<file>\S+\.[cm]?[jt]sx?) [>[(]/g],
  AVA: [/Uncaught exception in (?<file>\S+)/g],
  RSpec: [/^rspec '?(?<file>\S+\.rb)[:[]/gm, /^An error occurred while loading (?<file>\S+\.rb)/gm],
  prove: [/^(?<file>\S+\.t) \.\./gm],
};

/** Those of `files` that the run names, each with the test functions that it is said to have. */
export function reportedFiles(
  { command, output, report }: JudgedRun,
  files: readonly string[],
  { root, cwd }: { root: string; cwd: string },
): Map<string, string[]> {
  const text = plain(output).replace(/^(.{1000}).+/gm, "$1");
  const mentioned = new Map<string, string[]>();
  for (const pattern of Object.keys(report.tests).flatMap((runner) => MENTIONS[runner as RunnerName] ?? [])) {
    for (const { groups: { file, module = "", test } = {} } of text.matchAll(pattern)) {
      const name = file ?? `${module.replaceAll(".", "/")}.py`;
      const tests = mentioned.get(name) ?? [];
      if (test && test !== basename(name, ".py")) tests.push(test);
      mentioned.set(name, tests);
    }
  }

  const known = new Set(files);
  const folders = [...new Set([...traceCheck(command, cwd).programs.map((program) => program.cwd), cwd, root])];
  const found = new Map<string, string[]>();
  for (const [name, tests] of mentioned) {
    const exact = folders.map((at) => relative(root, realPath(resolve(at, name)))).find((path) => known.has(path));
    // In a monorepo a path starts at some package.
    const ending = `/${name.replace(/^\.\//, "")}`;
    for (const path of exact ? [exact] : files.filter((each) => each.endsWith(ending))) found.set(path, tests);
  }
  return found;
}
