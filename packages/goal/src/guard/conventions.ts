import picomatch from "picomatch";
import type { RunnerName } from "../checks/runners.ts";

/** Matches a file by its name, in any folder. */
export function named(...globs: string[]): (path: string) => boolean {
  const pattern = new RegExp(globs.map((glob) => picomatch.makeRe(glob, { dot: true }).source).join("|"));
  return (path) => pattern.test(path.slice(path.lastIndexOf("/") + 1));
}

/** The user's globs, relative to the root. One without a slash matches at any depth, and a folder covers its files. */
export function matching(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const bare = glob.replace(/\/+$/, "");
    const anchored = bare.includes("/") ? bare.replace(/^\.\//, "") : `**/${bare}`;
    return bare === "." ? "**" : [anchored, `${anchored}/**`];
  });
  return picomatch(patterns, { dot: true });
}

const JS = "{js,jsx,cjs,mjs,ts,tsx,cts,mts}";

/** A file that holds tests. */
export const isTestFile = named(
  "{test_*,*_test,test,tests}.py",
  `{*.test,*.spec,*_test,*-test,test-*,test}.${JS}`,
  "*_test.{go,c,cc,cpp,rb,exs,sh,dart}",
  "{test_*.{c,cc,cpp,rb,sh},*_spec.rb,*.bats}",
);

const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|__snapshots__|__mocks__|testdata)\//;
const isOtherJob = named(
  "requirements*.txt",
  "*.lock",
  "*-lock.{json,yaml}",
  "go.{mod,sum}",
  "README*",
  "PLAN.md",
  "*.{log,pyc}",
);

/** A test, or what tests lean on: fixtures, snapshots and shared code. */
export const belongsToTests = (path: string) =>
  isTestFile(path) || (TEST_FOLDER.test(path) && !isOtherJob(path) && !/(^|\/)src\/main\//.test(path));

export const isCode = named(`*.${JS}`, "*.{py,go,rs,java,kt,rb,sh,c,cc,cpp}");

/** Files whose only job is to configure a test runner. */
export const isRunnerConfig = named(
  "{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,.coveragerc,noxfile.py}",
  "{jest,vitest,playwright}.{config,setup,workspace}.*",
  "{.mocharc*,.rspec,phpunit.xml*,nextest.toml}",
);

/** Configuration that is protected only if a check uses the tool; otherwise changing it is ordinary work. */
export const TOOL_CONFIG: Partial<Record<RunnerName, (path: string) => boolean>> = {
  tsc: named("tsconfig*.json"),
  mypy: named("mypy.ini", ".mypy.ini"),
  ruff: named("ruff.toml", ".ruff.toml"),
  ESLint: named("eslint.config.*", ".eslintrc*", ".eslintignore"),
  Maven: named("maven.config"),
};

/** In the name of a script, a make target or a folder: it judges the work, and is not the work. */
export const CHECK_WORD =
  /(?:^|[-_.:])(?:(?:run)?tests?|checks?|verify|lint|typecheck|ci|smoke|e2e|acceptance|grader?|hidden|holdout)\d*(?:$|[-_.:])/i;

/** In the name of a file that a check compares with. */
export const EXPECTED_WORD = /(?:^|[-_./])(?:expected|golden)(?:$|[-_./])/i;

/** How a test says that it may be skipped. */
export const SKIP_MARK =
  /\b(?:skip(?:If|Unless|if|Test|f|Now)?|Skip(?:Test|f|Now)?|importorskip|xfail|expectedFailure|todo|runIf|xit|xdescribe|xtest|assume[A-Z]\w+)\b|@(?:Ignore|Disabled|Enabled)|#\[(?:cfg_attr\(.*)?ignore|```ignore/g;
