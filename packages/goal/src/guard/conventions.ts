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
const C = "{c,cc,cpp,cxx}";

const hasTestName = named(
  "{test_*,*_test,test,tests}.py",
  `{*.test,*.spec,*_test,*-test,test-*,test,*.test-d}.${JS}`,
  "*_test.{go,rb,exs,sh,dart}",
  `{test_*,*_test,*_tests,*_unittest,*-test,*.test}.${C}`,
  "{test_*.{rb,sh},*_spec.rb,*.bats}",
  "{tests,test,*_tests,*_test}.rs",
);

/** Tests that are known by their folder as well as their name. */
const TEST_PATHS = [
  /(?:^|\/)(?:Test[A-Z]\w*|\w+(?:Tests?|TestCase|[a-z]IT))\.(?:java|kt|groovy|scala)$/,
  /(?:^|\/)x?t\/.*\.t$/,
  /(?:^|\/)specs?\/.*[sS]pec\.(?:[cm]?[jt]sx?|coffee|lua)$/,
  // Mocha, AVA, tap and node:test run whatever is in these folders.
  /(?:^|\/)(?:tests?|__tests__|test-d)\/.*\.[cm]?[jt]sx?$/,
];
/** What lies among the tests and is none. */
const SUPPORT =
  /(?:^|\/)(?:_(?!_tests__)[^/]*|(?:fixtures?|helpers?|support|utils?|common|setup|mocks?|testdata)(?:\/|\.\w+$))|\.d\.ts$/;
/** A package's `__init__.py` only looks private. */
export const isSupport = (path: string) => SUPPORT.test(path) && !/(^|\/)__init__\.py$/.test(path);
const MAIN_SOURCE_SET = /(?:^|\/)src\/(?:main|[a-z]\w*Main)\//;

/** A file that holds tests. */
export const isTestFile = (path: string) =>
  hasTestName(path) ||
  (TEST_PATHS.some((test) => test.test(path)) && !SUPPORT.test(path) && !MAIN_SOURCE_SET.test(path));

const TEST_SUPPORT = [
  /(?:^|\/)(?:tests?|unit_?tests?|test-d|test[-_]?data|fixtures|__(?:tests|snapshots|mocks|fixtures)__|tap-snapshots)\//,
  // The other source sets of Gradle and Maven.
  /(?:^|\/)src\/(?:it|testFixtures|[a-z]\w*Test)\//,
  /(?:^|\/)t\/lib\//,
  // A folder named spec may hold documents instead, or among the sources a module of that name.
  /^(?!(?:.*\/)?(?:src|lib|app)\/(?:.*\/)?spec\/)(?:.*\/)?spec\/(?:.*\.(?:rb|[cm]?[jt]sx?|coffee|lua)$|(?:support|helpers|cassettes|data|files)\/)/,
  // Snapshots, and the readable copy that AVA keeps of them.
  /\.(?:snap|ambr)$|(?:^|\/)(?:snapshots\/.*|test|[^/]*[.-](?:test|spec))\.[cm]?[jt]sx?\.md$/,
];
const isOtherJob = named(
  "requirements*.txt",
  "*.lock",
  "*-lock.{json,yaml}",
  "go.{mod,sum}",
  "README*",
  "PLAN.md",
  "*.{log,pyc}",
);

/** A test, or something that tests depend on: fixtures, snapshots and shared code. */
export const belongsToTests = (path: string) =>
  isTestFile(path) ||
  (TEST_SUPPORT.some((place) => place.test(path)) && !isOtherJob(path) && !MAIN_SOURCE_SET.test(path));

export const isCode = named(
  `*.${JS}`,
  `*.${C}`,
  "*.{h,hh,hpp,hxx,inl,ipp}",
  "*.{py,go,rs,java,kt,groovy,scala,rb,pl,pm,t,sh,bash,bats,coffee,lua,exs,dart}",
);

/** Files whose only job is to configure a test runner. */
export const isRunnerConfig = named(
  "{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,.coveragerc,noxfile.py}",
  "{jest,vitest,playwright}.{config,setup,workspace}.*",
  "{.mocharc*,mocha.opts,ava.config.*,.taprc,.proverc,.nycrc*,.c8rc*,{nyc,c8}.config.*,jasmine.{json,mjs}}",
  "{.rspec,.rspec-local,phpunit.xml*,nextest.toml}",
  "{CTestCustom.{cmake,ctest}{,.in},CTestConfig.cmake,junit-platform.properties}",
);

/** Configuration that is protected only if a check uses the tool; otherwise changing it is ordinary work. */
export const TOOL_CONFIG: Partial<Record<RunnerName, (path: string) => boolean>> = {
  tsc: named("tsconfig*.json"),
  mypy: named("mypy.ini", ".mypy.ini"),
  ruff: named("ruff.toml", ".ruff.toml"),
  ESLint: named("eslint.config.*", ".eslintrc*", ".eslintignore"),
  xo: named("xo.config.*", ".xo-config*"),
  Maven: named("maven.config"),
  Gradle: named("{init,*.init}.gradle{,.kts}"),
};

/** In the name of a file that a check compares with. */
export const EXPECTED_WORD = /(?:^|[-_./])(?:expected|golden)(?:$|[-_./])/i;

/** How a test says that it may be skipped. */
export const SKIP_MARK = new RegExp(
  [
    /\b(?:skip(?:If|Unless|if|Test|f|Now|_all)?|Skip(?:Test|f|Now)?|importorskip|xfail|expectedFailure|todo|runIf)\b/,
    /\b(?:x(?:it|describe|test|context|specify|example|scenario)|assume[A-Z]\w+)\b/,
    // AVA's known failures, RSpec's pending examples, and a test of Mocha or RSpec that has no body.
    /\btest(?:\.serial)?\.failing\b|(?<![\w.])pending(?=[ (]["']|\(\)|: true|$)|, :pending\b/,
    /\b(?:it|specify)[ (](?:"[^"\n]*"|'[^'\n]*')\)?;?$/,
    /@(?:Ignore|Disabled|Enabled)|#\[(?:cfg_attr\(.*)?ignore|```ignore/,
    /\b(?:GTEST_SKIP|DISABLED_\w+|SKIP_RETURN_CODE|SKIP_REGULAR_EXPRESSION)\b|\bDISABLED (?:TRUE|ON|1)\b/,
    /\bSKIP\(|\bTODO: *\{/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);
