// Neither tool names the tests that pass. Those come from its JUnit XML, which replaces what is read here.
import { all } from "../../matches.ts";
import { ifComplete, sum, type Tally, tally } from "../tally.ts";

export function readMaven(text: string): Tally | undefined {
  // The line of a single class goes on with its time; a module's total does not.
  const totals = /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/gm;
  const summary = all(text, totals).join("\n");
  if (!summary) return /^\[INFO\] (No tests to run|Tests are skipped)\./m.test(text) ? tally({}) : undefined;
  const failed = sum(summary, /(?:Failures|Errors): (\d+)/g);
  const skipped = sum(summary, /Skipped: (\d+)/g);
  const failures = all(
    text,
    /^(?:\[ERROR\] )?(?!Tests run|\[)(\S.*?) (?:--)? Time elapsed: [^<\n]*<<< (?:FAILURE|ERROR)!/gm,
  )
    // Surefire 2 writes `method(Class)`.
    .map((name) => name.replace(/^(\w+)\(([\w.$]+)\)$/, "$2.$1"));
  const passed = Math.max(0, sum(summary, /Tests run: (\d+)/g) - failed - skipped);
  return tally({ passed, failed, skipped, failing: ifComplete(failures, failed) });
}

export interface GradleTask {
  /** Empty for the root project, else such as `libs:core`. */
  project: string;
  name: string;
  /** Such as `UP-TO-DATE`. Empty if it ran. */
  outcome: string;
}

export const gradleTasksIn = (text: string): GradleTask[] =>
  Array.from(text.matchAll(/^> Task :(?:(\S+):)?([^\s:]+)(?: ([A-Z-]+))?$/gm), ([, project, name, outcome]) => ({
    project: project ?? "",
    name: name ?? "",
    outcome: outcome ?? "",
  }));

/** `expected`: the command asks for tests. A mere `gradle build` is a fair check of a project that has none. */
export function readGradle(text: string, expected: boolean): Tally | undefined {
  const summary = all(text, /^\d+ tests? completed, \d+ failed(?:, \d+ skipped)?$/gm).join("\n");
  if (summary) {
    const failed = sum(summary, /(\d+) failed/g);
    const skipped = sum(summary, /(\d+) skipped/g);
    return tally({ passed: Math.max(0, sum(summary, /^(\d+)/gm) - failed - skipped), failed, skipped });
  }
  const tests = gradleTasksIn(text).filter(({ name }) => /^test$|Test$/.test(name));
  const isIdle = tests.length > 0 && tests.every(({ outcome }) => outcome === "NO-SOURCE" || outcome === "SKIPPED");
  return expected && isIdle ? tally({}) : undefined;
}
