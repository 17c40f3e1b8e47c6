// Test files that no convention for names covers.
import { rmSync } from "node:fs";
import { join } from "node:path";
import picomatch from "picomatch";
import { copy, statOf, textOf } from "../../disk.ts";
import { belongsToTests, isCode, SKIP_MARK } from "../conventions.ts";
import type { JudgedRun } from "../judged-run.ts";
import type { Guard } from "../options.ts";
import { type GuardState, originalOf } from "../state.ts";
import { walk } from "../walk.ts";
import { contentsOf, testFilesAmong } from "./contents.ts";
import { pathThrough } from "./links.ts";
import { reportedFiles } from "./reported.ts";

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
      rmSync(originalOf(folder, state.files.length), { force: true });
      copy(file, originalOf(folder, state.files.length));
      state.files.push({
        path,
        editable: !secret || undefined,
        secret: secret || undefined,
        rewritten: rewritten || undefined,
      });
      state.hadTests = true;
      state.hadSkips ||= textOf(file).search(SKIP_MARK) >= 0;
    }
  }
}
