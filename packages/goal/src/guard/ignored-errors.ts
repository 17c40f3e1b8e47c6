// Errors of a compiler or a linter that a check prints and yet exits 0, as `tsc || true; node --test` does. The project
// may mean to ignore them, or they may be the goal itself, so they fail no round and are left to the user.
import { errorCount } from "../checks/report.ts";
import type { IgnoredErrors } from "../checks/result.ts";
import type { JudgedRun } from "./judged-run.ts";
import type { Guard } from "./options.ts";
import { baselineOf } from "./originals.ts";

/** Where only test runners run, such lines come from the tests, as from those of a compiler. */
export const ignoresErrors = ({ result, report, onlyTests }: JudgedRun) =>
  result.exitCode === 0 && !onlyTests && errorCount(report) > 0;

export function ignoredErrors(guard: Guard, runs: readonly JudgedRun[]): IgnoredErrors[] {
  return runs.filter(ignoresErrors).map(({ index, result: { name, holdout }, report }) => {
    if (holdout) return { name, holdout };
    const counts = { now: errorCount(report), atStart: errorCount(baselineOf(guard, index).report) };
    return { name, holdout, counts };
  });
}
