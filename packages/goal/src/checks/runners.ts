import * as summaries from "./summaries.ts";
import type { Tally } from "./tally.ts";

export interface Runner {
  /** Matches a command that starts it, once wrappers such as `npx` and `python -m` are taken off. */
  command: RegExp;
  /** A test runner's report. */
  read?(text: string, askedForNames: boolean): Tally | undefined;
  /** Options with which a test runner prints no report that can be read. */
  unreadable?: RegExp;
  /** A test runner's opening and closing lines, of which there must be equally many. */
  brackets?: [RegExp, RegExp];
  /** Shell text, run before the check, that makes the runner name its tests. */
  prelude?: string;
  /** One match for each error of a compiler or a linter. */
  errors?: RegExp;
}

// Bytecode is matched to its source by size and whole seconds, so a quick edit could go unseen.
const NO_BYTECODE = "export PYTHONDONTWRITEBYTECODE=1";

const TABLE = {
  unittest: { command: /^unittest\b/, read: summaries.readUnittest, prelude: NO_BYTECODE },
  pytest: {
    command: /^py\.?test\b/,
    read: summaries.readPytest,
    unreadable: / (--co|--collect-only|--version|-p no:terminal)\b/,
    prelude: `${NO_BYTECODE} PYTEST_ADDOPTS="\${PYTEST_ADDOPTS-} -rfEpX"`,
  },
  "node:test": {
    command: /^(node|tsx) (.* )?--test( |$)/,
    read: summaries.readNodeTest,
    unreadable: /--test-reporter[= ](?!tap|spec)|--test-reporter-destination/,
  },
  vitest: {
    command: /^vitest\b/,
    read: summaries.readVitest,
    unreadable: /--reporter[= ](?!default|verbose|dot)| (bench|list)\b/,
  },
  jest: { command: /^jest\b/, read: summaries.readJest, unreadable: /--(json|reporters|listTests)\b/ },
  "go test": {
    command: /^go test\b/,
    read: summaries.readGoTest,
    unreadable: / -(json|c|list|bench)\b/,
    prelude: 'export GOFLAGS="$(go env GOFLAGS 2>/dev/null) -test.v"',
  },
  "cargo test": {
    command: /^cargo (\+\S+ )?t(est)?( |$)/,
    read: summaries.readCargoTest,
    unreadable: /--(no-run|list|format)\b/,
    brackets: [/^running \d+ tests?$/gm, /^test result: /gm],
  },
  Maven: {
    command: /^mvnw? (.* )?(test|verify)( |$)/,
    read: summaries.readMaven,
    unreadable: / (-q|--quiet|-DskipTests|-Dmaven\.test\.skip)\b/,
  },
  tsc: { command: /^(vue-)?tsc\b/, errors: /^(?:\S.*(?:\):| -) )?error TS\d+:/gm },
  mypy: { command: /^mypy\b/, errors: /^\S+\.pyi?(?::\d+)+: error: /gm },
  ESLint: { command: /^eslint\b/, errors: /^ +\d+:\d+ +error {2}/gm },
  ruff: {
    command: /^ruff\b/,
    errors: /^\S+\.pyi?:\d+:\d+: (?:[A-Z]+\d+ |SyntaxError|invalid-syntax)|^ *--> \S+\.pyi?:\d+|^Would reformat: /gm,
  },
} satisfies Record<string, Runner>;

export type RunnerName = keyof typeof TABLE;
export const RUNNERS: Record<RunnerName, Runner> = TABLE;
export const RUNNER_NAMES = Object.keys(RUNNERS) as RunnerName[];

export const runnerOf = (line: string) => RUNNER_NAMES.find((name) => RUNNERS[name].command.test(line));

/** Signs that the code, or the tests, never got as far as running. */
export const LOAD_ERROR = new RegExp(
  [
    /^(?:E +)?(?:ModuleNotFound|Import|Syntax|Indentation)Error\b/,
    /Cannot find (?:module|package) |: (?:command )?not found$/,
    /^error: could not (?:compile|find `Cargo\.toml`)|^error: failed to (?:parse|load|get|select)/,
    /^go: .*(?:go\.mod|main module)|\[(?:build|setup) failed\]/,
    /COMPILATION ERROR/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "m",
);

/** Signs that a runner gave up before it had seen every test. */
export const STOPPED_EARLY =
  /stopping after \d+ failures|^error: test failed, to rerun|^panic: |^ERROR: setUp(?:Class|Module)|RECURSIVE_RUN_FIRST_FAIL|ERROR +run failed|Reactor Summary/m;

/** What counts as a failure in the output of any other command. */
export const FAILURE_LINE =
  /^not ok\b|\bFAIL(?:ED|URE)?\b|\b(?:ERROR|[Ee]rror)(?:\[\w+\])?:|\wError\b|^ *[✖✗✕×●] |panic/;
