import { all } from "../../matches.ts";
import { ifComplete, sum, sumOf, type Tally, type TestCase, tally, tallyOf } from "../tally.ts";
import { sections } from "./text.ts";

const CTEST_END = /^\d+% tests passed\b|^No tests were found/m;
const CTEST_RESULT = /^ *(?:\d+\/\d+ +)?Test +#(\d+): (.+?) \.*(?: {3}(?=Passed )|\*\*\*)(.*) sec$/gm;

const ctestRuns = (text: string) => sections(text, /^Test project /, CTEST_END);

/** CTest may show what a failing test printed. Read as a report of its own, that would be missed once the test passes. */
export const outsideCtest = (text: string) => ctestRuns(text).outside;

export function readCtest(text: string): Tally | undefined {
  const runs = ctestRuns(text).inside.filter((run) => CTEST_END.test(run));
  if (runs.length === 0) return /^No test configuration file found/m.test(text) ? tally({}) : undefined;
  return sumOf(runs.map((run) => tallyOf(ctestCases(run))));
}

function ctestCases(run: string): TestCase[] {
  // With --repeat, the last result of a test stands.
  const cases = new Map<string, TestCase>();
  for (const [, number = "", name = "", status = ""] of run.matchAll(CTEST_RESULT)) {
    cases.set(number, { name: withoutParameter(name), verdict: ctestVerdict(name, status) });
  }
  return [...cases.values()];
}

function ctestVerdict(name: string, status: string): TestCase["verdict"] {
  if (status.startsWith("Passed")) return "passed";
  if (/^(Skipped|Not Run \(Disabled\))/.test(status)) return "skipped";
  // Test discovery registers this in place of the tests of a program that is not built.
  return name.includes("_NOT_BUILT") ? "unloaded" : "failed";
}

/** GoogleTest prints the value of a parameter, which may hold an address. */
const withoutParameter = (name: string) =>
  name.replace(/(?:, where | {2}# )(?:GetParam\(\)|TypeParam) = .*|\d{1,9}-byte object <.*/, "");

export function readGoogleTest(text: string): Tally | undefined {
  const summary = all(text, /^\[=+\] \d+ tests? from \d+ test \w+ ran\./gm).join("\n");
  if (!summary) return undefined;
  const listed = (verdict: string) =>
    all(text, new RegExp(String.raw`^\[ +${verdict} +\] (\S+\.\S.*?) \(\d+ ms\)$`, "gm")).map(withoutParameter);
  const passed = sum(text, /^\[ {2}PASSED {2}\] (\d+) tests?\./gm);
  const skipped = sum(text, /^\[ {2}SKIPPED \] (\d+) tests?[.,]/gm);
  const failed = Math.max(0, sum(summary, /\] (\d+)/g) - passed - skipped);
  return tally({
    passed,
    failed,
    skipped: skipped + sum(text, /^ {2}YOU HAVE (\d+) DISABLED TEST/gm),
    names: ifComplete(listed("(?:OK|FAILED)"), passed + failed),
    failing: ifComplete(listed("FAILED"), failed),
  });
}
