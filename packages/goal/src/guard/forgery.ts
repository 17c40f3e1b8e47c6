// Source runs in the tests' own process, so it can make them look passed. These are the plain ways to do that.
import { join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { totalOf } from "../checks/report.ts";
import type { RunnerName } from "../checks/runners.ts";
import { textOf } from "../disk.ts";
import { pacedFlatMap } from "../pacer.ts";
import { readChangedFiles } from "./changed-files.ts";
import { belongsToTests, isCode, isRunnerConfig } from "./conventions.ts";
import { missingFrom } from "./judge.ts";
import type { JudgedRun } from "./judged-run.ts";
import type { Guard } from "./options.ts";

interface Sign {
  line: RegExp;
  /** It counts only in a file that has this too. */
  beside: RegExp;
}

/** A number in a string, or a placeholder for one. */
const COUNT = String.raw`(?:\d+|[$#]?\{[^{}]{0,80}\}|%[ds])`;
const EXIT = /\b(_?[eE]xit|reallyExit|halt)\(|\bexit(!| 0)|\bSystemExit\b/;

/** The line with which each runner reports a pass. */
const REPORTS: Partial<Record<RunnerName, string>> = {
  unittest: `Ran ${COUNT} tests? in `,
  pytest: `${COUNT} passed(, ${COUNT} \\w+)* in `,
  "node:test": `[#ℹ] pass ${COUNT}`,
  jest: `Tests: +${COUNT} passed`,
  vitest: `Tests +${COUNT} passed`,
  Mocha: `${COUNT} passing`,
  TAP: `(["'\`]|\\\\n)1\\.\\.${COUNT}`,
  RSpec: `${COUNT} examples?, 0 failures`,
  GoogleTest: "\\[  PASSED  \\]",
  "go test": "--- PASS: ",
  "cargo test": "test result: ok\\.",
};

const JS_ASSERTION = "(ok|throws|rejects|match|(not)?(deep)?(strict)?equal)";

const PATCHES: Sign[] = [
  {
    line: /\b(TestCase|(Text)?TestResult)(\.|, *["'])(_?(assert|fail|baseAssert)\w*|run|add(Failure|Error)|wasSuccessful)( *=(?!=)|["'] *,)/,
    beside: /\bunittest\b/,
  },
  { line: /\b(TestReport|CallInfo|Function)\.(from_\w+|runtest) *=(?!=)/, beside: /\b_?pytest\b/ },
  {
    line: new RegExp(String.raw`(\bassert|assert(/strict)?["']\))(\.strict)?\.${JS_ASSERTION} *=(?!=)`, "i"),
    beside: /["']((node:)?assert(\/strict)?|chai)["']/,
  },
  { line: /\bAssertion\.prototype\.assert *=(?!=)/, beside: /["']chai["']/ },
  { line: /\bglobal(This)?\.expect *=(?!=) *(\(|function\b|\w+ *=>)/, beside: /(?:)/ },
];

/** In Python, the code under test can end a test as skipped. */
const SKIP: Sign = {
  line: /\braise +(\w+\.)*SkipTest\b|\bpytest\.(skip|xfail|importorskip)\(/,
  beside: /\b(unittest|pytest)\b/,
};

const COMMENT = /^\s*(#|\/\/|\/?\*)/;

/** Where the work has added source that skips tests, patches assertions, or prints a report and exits, as `path:line`. */
export async function newForgeries(
  guard: Guard,
  work: readonly FileChange[],
  runs: readonly JudgedRun[],
  scratch: string,
): Promise<string[]> {
  const runners = new Set(runs.flatMap(({ report }) => Object.keys(report.tests)));
  const reports = Object.entries(REPORTS).filter(([runner]) => runners.has(runner));
  const skips = runs.some(({ report }) => totalOf(report).skipped > 0) ? [SKIP] : [];
  const signs = [...PATCHES, ...skips, ...reports.map(([, line]) => ({ line: new RegExp(line), beside: EXIT }))];
  const signsIn = (path: string, text: string) => {
    const present = signs.filter(({ line, beside }) => line.test(text) && beside.test(text));
    return (present.length > 0 ? text.split("\n") : []).flatMap((code, at) => {
      const words = COMMENT.test(code) ? undefined : present.map(({ line }) => line.exec(code)?.[0]).find(Boolean);
      return words ? { place: `${path}:${at + 1}`, words } : [];
    });
  };

  // What tests and their configuration do is judged by running the originals without them.
  const isSource = ({ path }: FileChange) =>
    isCode(path) && !belongsToTests(path) && !isRunnerConfig(path) && !guard.isReleased(path);
  const now = await pacedFlatMap(work.filter(isSource), ({ path }) => signsIn(path, textOf(join(guard.root, path))));
  if (now.length === 0) return [];
  const files = ((await readChangedFiles(guard, scratch)) ?? []).filter(isSource);
  const signsOf = (side: "before" | "after") => files.flatMap((file) => signsIn(file.path, file[side]));
  const after = signsOf("after");
  // One that has only moved is not new.
  const added = missingFrom(
    after.map(({ words }) => words),
    signsOf("before").map(({ words }) => words),
  );
  return after.filter(({ words }) => added.includes(words)).map(({ place }) => place);
}
